#include "base/helper.h"
#include "effect/front/front.h"

int main(void) {
    return helper_serve(front_answer);
}
