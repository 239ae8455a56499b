#include "server.h"
#include "probe.h"
#include <stdlib.h>

static struct registers on_entry;

/* A server may leave the kernel's way at any point, with anything in its registers. */
static _Noreturn void return_untidily(int result)
{
    __builtin_arm_set_fpscr(1u << 22);
    __asm__ volatile("push {%1}\n push {%0}\n mov r0, %1\n bl spill_secret\n pop {r0, r1}\n"
                     "mov r1, #0\n mov r2, #0\n mov r3, #0\n mov ip, #0\n svc 0"
                     :
                     : "r"(result), "r"(SERVER_SECRET));
    abort();
}

int inspect(void)
{
    record_registers(&on_entry);
    return_untidily(count_of(&on_entry, CLIENT_SECRET) + ((on_entry.fpscr & ROUNDING_MODE) == ROUNDING_MODE));
}

int inspect_two(int a, int b) { return inspect(); }
int inspect_five(int a, int b, int c, int d, int e) { return inspect(); }

int inspect_and_fault(void)
{
    __builtin_arm_set_fpscr(1u << 22);
    spill_secret(SERVER_SECRET);
    __builtin_trap();
}
