/* The player is a program of its own, nacre-play, so that the other commands do not load SDL and all that it needs. */
#include "command.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

bool run_play(const options *given, nacre_error *error) {
    char self[PATH_MAX] = "", player[PATH_MAX];
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0) {
        snprintf(player, sizeof player, "%s/nacre-play", dirname(self));
        execv(player, given->command_line);
    }
    return fail(error, NACRE_ERROR_UNSUPPORTED, "this build has no player: %s/nacre-play: %s", self, strerror(errno));
}
