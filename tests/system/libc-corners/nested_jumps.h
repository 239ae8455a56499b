/* Nests setjmps, with different values in all of s16 to s31 at each level. Each level is left by longjmp. */
#include <setjmp.h>
#include <stdint.h>

#define PRESERVED "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"
#define GUARD     0x600D600D

static int lost;

static void hold_values(int depth);

__attribute__((noinline)) static void spoil_and_jump(jmp_buf back, int depth)
{
    static const uint32_t spoilt[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    if (depth > 1)
        hold_values(depth - 1);
    __asm__ volatile("vldmia %0, {s16-s31}" : : "r"(spoilt) : "memory", PRESERVED);
    longjmp(back, 0);
}

__attribute__((noinline)) static void catch_jump(int depth)
{
    struct {
        jmp_buf back;
        volatile uint32_t guard;
    } frame = {.guard = GUARD};
    switch (setjmp(frame.back)) {
    case 0:
        spoil_and_jump(frame.back, depth);
        break;
    case 1:
        lost += frame.guard != GUARD;
        break;
    default:
        lost++;
    }
}

__attribute__((noinline)) static void hold_values(int depth)
{
    uint32_t values[16];
    for (int i = 0; i < 16; i++)
        values[i] = 100 * depth + i;
    __asm__ volatile("vldmia %0, {s16-s31}" : : "r"(values) : "memory", PRESERVED);
    catch_jump(depth);
    __asm__ volatile("vstmia %0, {s16-s31}" : : "r"(values) : "memory");
    for (int i = 0; i < 16; i++)
        lost += values[i] != 100u * depth + i;
}

static inline int registers_lost_by_jumps(int depth)
{
    hold_values(depth);
    return lost;
}
