#include "cpu/host.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/suggest.h"
#include "base/util.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#define EACH_HOST_ISA EACH_X86_ISA

static bool has_baseline(void) {
    return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
}

static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
}
#else
#define EACH_HOST_ISA EACH_ARM_ISA

static bool has_neon(void) {
    return true;
}
#endif

#define DECLARE(name, ...)                                                                                             \
    void runtime_add_cells_##name(kernel_runtime *runtime);                                                            \
    void runtime_add_samplers_##name(kernel_runtime *runtime);
EACH_HOST_ISA(DECLARE)

static const struct host_isa {
    const char *name;
    bool (*is_present)(void);
    void (*add_cells)(kernel_runtime *runtime), (*add_samplers)(kernel_runtime *runtime);
} host_isas[] = {
#define ROW(name, ...) {#name, has_##name, runtime_add_cells_##name, runtime_add_samplers_##name},
    EACH_HOST_ISA(ROW)};

const isa *host_choose_isa(const char *name, kernel_runtime *runtime, nacre_error *error) {
    const struct host_isa *found = NULL;
    for (const struct host_isa *own = host_isas; !found && own < host_isas + COUNT_OF(host_isas); own++)
        if ((!name || strcmp(name, own->name) == 0) && own->is_present())
            found = own;
    name = found ? found->name : name ? name : host_isas[COUNT_OF(host_isas) - 1].name;
    size_t index = 0;
    if (!name_find(NAMES_OF(all_isas, COUNT_OF(all_isas)), "instruction set", name, &index, error))
        return NULL;
    if (!found) {
        error_set(error, NACRE_ERROR_UNSUPPORTED, "this CPU does not have the instruction set '%s'", name);
        return NULL;
    }
    found->add_cells(runtime);
    found->add_samplers(runtime);
    return &all_isas[index];
}

/* The first line of a file that starts with `prefix`, without the prefix or the line's end; or "". */
static void read_line(const char *folder, const char *name, const char *prefix, char line[PATH_MAX]) {
    char path[2 * PATH_MAX];
    char text[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    line[0] = '\0';
    while (file && !line[0] && fgets(text, sizeof text, file))
        if (strncmp(text, prefix, strlen(prefix)) == 0)
            (void)snprintf(line, PATH_MAX, "%.*s", (int)strcspn(text + strlen(prefix), "\n"), text + strlen(prefix));
    if (file)
        (void)fclose(file);
}

static int within_quota(int cores, long quota, long period) {
    return quota > 0 && period > 0 ? (int)MIN_OF(cores, (quota + period - 1) / period) : cores;
}

int host_core_count(void) {
    cpu_set_t allowed[8];
    int cores = sched_getaffinity(0, sizeof allowed, allowed) ? 1 : CPU_COUNT_S(sizeof allowed, allowed);
    char line[PATH_MAX];
    char group[PATH_MAX + 32];
    /* Version 1 of control groups, as a container sees it. */
    read_line("/sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "", line);
    read_line("/sys/fs/cgroup/cpu", "cpu.cfs_period_us", "", group);
    cores = within_quota(cores, strtol(line, NULL, 10), strtol(group, NULL, 10));
    /* In version 2 the quota of any enclosing group applies. */
    static const char root[] = "/sys/fs/cgroup";
    read_line("/proc/self", "cgroup", "0::", line);
    (void)snprintf(group, sizeof group, "%s%s", root, line);
    for (char *end = group + strlen(group); end >= group + strlen(root); end = strrchr(group, '/')) {
        *end = '\0';
        read_line(group, "cpu.max", "", line);
        char *period = NULL;
        long quota = strtol(line, &period, 10);
        cores = within_quota(cores, quota, strtol(period, NULL, 10));
    }
    return MIN_OF(cores, LIMIT_THREADS);
}
