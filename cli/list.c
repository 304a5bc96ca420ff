#include "command.h"

static bool show_effect(const char *name, json_t *list, nacre_error *error) {
    nacre_effect *effect = nacre_effect_load(name, NULL, error);
    if (!effect)
        return false;
    const char *description = nacre_effect_describe(effect)->description;
    if (list)
        json_array_append_new(list, json_pack("{s:s, s:s}", "name", name, "description", description));
    else
        printf("%-20s %s\n", name, description);
    nacre_effect_free(effect);
    return true;
}

bool run_list(const options *given, nacre_error *error) {
    json_t *list = given->json ? json_array() : NULL;
    for (size_t index = 0; nacre_builtin_name(index); index++)
        if (!show_effect(nacre_builtin_name(index), list, error)) {
            json_decref(list);
            return false;
        }
    return !given->json || print_json(list, error);
}
