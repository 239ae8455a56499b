/* What a hardened build calls when a check fails. Each names the cause, and no signal handler can turn
 * it into anything but a fault. */
#include <libc/libc.h>
#include <stdio.h>
#include <stdlib.h>

void patina_libc_fail(const char *cause)
{
    fputs(cause, stderr);
    fputs("\n", stderr);
    abort();
}

/* -fstack-protector */
WEAK _Noreturn void __stack_chk_fail(void) { patina_libc_fail("stack smashing detected"); }

/* -D_FORTIFY_SOURCE */
WEAK _Noreturn void __chk_fail(void) { patina_libc_fail("buffer overflow detected"); }

/* -ftrapv. libgcc's abort without a word. */
#define CHECKED(type, operation, a, b)                                                                       \
    type result;                                                                                             \
    if (__builtin_##operation##_overflow(a, b, &result))                                                     \
        patina_libc_fail("signed integer overflow");                                                         \
    return result

#define TRAPPING_ARITHMETIC(mode, type)                                                                      \
    WEAK type __addv##mode##3(type a, type b) { CHECKED(type, add, a, b); }                                  \
    WEAK type __subv##mode##3(type a, type b) { CHECKED(type, sub, a, b); }                                  \
    WEAK type __mulv##mode##3(type a, type b) { CHECKED(type, mul, a, b); }                                  \
    WEAK type __negv##mode##2(type a) { CHECKED(type, sub, 0, a); }                                          \
    WEAK type __absv##mode##2(type a) { return a < 0 ? __negv##mode##2(a) : a; }

TRAPPING_ARITHMETIC(si, int32_t)
TRAPPING_ARITHMETIC(di, int64_t)
