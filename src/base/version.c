#include <nacre/common.h>

const char *nacre_version(void) {
    return NACRE_VERSION;
}
