/* Any component's stacks may be looked at, so each paints them. */
#include <runtime/runtime.h>

/* Before the application's constructors, which may create threads. */
static void (*const painting_constructor)(void)
    __attribute__((used, section(".preinit_array"))) = patina_runtime_start_painting;
