/* picolibc 1.8's jmp_buf has no room for d14 and d15. Here the function that calls setjmp changes both,
 * so the compiler has it save them on entry and restore them when it returns. See replace/setjmp.c. */
#pragma GCC system_header
#include_next <setjmp.h>

#if _JBLEN == 23 && defined __ARM_FP && !defined setjmp

static __inline__ __attribute__((__always_inline__)) void patina_release_d14_d15_(void)
{
    __asm__ __volatile__("vmov d14, %0, %0\n vmov d15, %0, %0" : : "r"(0) : "d14", "d15");
}

#define setjmp(buffer) setjmp((patina_release_d14_d15_(), buffer))

#endif
