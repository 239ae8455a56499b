#include "../check.h"

enum { ROUNDS = 200, WORDS = HAS_MMU ? 64 : 32 };

int first_use_in_own_set(void);
int first_use_in_thumb(void);

static volatile float sum;
static volatile uint64_t wide, other_wide;

static __attribute__((noipa)) float scaled(float x) { return x * 1.5f; }
static __attribute__((noipa)) void keep(int, int, int, int, uint64_t last) { wide = last; }
static __attribute__((noipa)) void look_at(const patina_thread_params_t *params) { wide = params->slice; }
static __attribute__((noipa)) float one(void) { return 1; }
static __attribute__((noipa)) void add(float x) { sum += x; }

/* Its only FPU instructions move an integer, and yet it handles a float. */
static __attribute__((noipa)) void pass_a_float_on(void)
{
    add(one());
    keep(0, 0, 0, 0, PATINA_FOREVER);
    other_wide = 0;
}

/* Left to itself, GCC takes such constants through the FPU. */
static __attribute__((noipa)) void use_integers(void)
{
    keep(0, 0, 0, 0, PATINA_FOREVER);
    look_at(&(patina_thread_params_t){.priority = 1, .slice = PATINA_MS(7000), .deadline = PATINA_MS(9000)});
    other_wide = 0x123456789ABCDEF;
}

static __attribute__((noipa)) void use_floats(void) { sum = scaled(2); }
static __attribute__((noipa)) void use_nothing(void) {}

static void (*volatile neighbours_work)(void);

static int neighbour(void *)
{
    while (neighbours_work) {
        neighbours_work();
        patina_thread_yield();
    }
    return 0;
}

/* In instructions, since each takes a nanosecond. */
static int round_of(void (*own_work)(void), void (*other_work)(void))
{
    neighbours_work = other_work;
    patina_thread_t other = start(neighbour, NULL, 10);
    patina_time_t begin = patina_time_current();
    for (int i = 0; i < ROUNDS; i++) {
        own_work();
        patina_thread_yield();
    }
    uint32_t elapsed = patina_time_current() - begin;
    neighbours_work = NULL;
    OK(join(other));
    return elapsed / ROUNDS;
}

static int cost_of_floats_beside(void (*other_work)(void))
{
    return round_of(use_floats, other_work) - round_of(use_nothing, other_work);
}

static int fill_fpu(void *)
{
    uint32_t words[WORDS];
    memset(words, 0xA5, sizeof words);
    __asm__ volatile("vldm %0, {d0-d15}\n vmsr fpscr, %1" : : "r"(words), "r"(3 << 22) : "memory");
#if HAS_MMU
    __asm__ volatile("vldm %0, {d16-d31}" : : "r"(words) : "memory");
#endif
    return 0;
}

static int bits_in_fpu(void *)
{
    uint32_t words[WORDS] = {0}, bits;
    __asm__ volatile("vstm %1, {d0-d15}\n vmrs %0, fpscr" : "=r"(bits) : "r"(words) : "memory");
#if HAS_MMU
    __asm__ volatile("vstm %0, {d16-d31}" : : "r"(words + 32) : "memory");
#endif
    for (int i = 0; i < WORDS; i++)
        bits |= words[i];
    return bits != 0;
}

int main(void)
{
    int alone = cost_of_floats_beside(use_nothing);
    CHECK(cost_of_floats_beside(use_integers) <= alone + 2);
    int shared = cost_of_floats_beside(use_floats) - alone;
    CHECK(shared > 20 && shared <= 2 * 40);

    pass_a_float_on();
    CHECK(sum == 4 && wide == PATINA_FOREVER);

    OK(join(start(fill_fpu, NULL, 10)));
    OK(first_use_in_own_set());
    OK(join(start(bits_in_fpu, NULL, 10)));
    OK(join(start(fill_fpu, NULL, 10)));
    OK(join(start(bits_in_fpu, NULL, 10)));
    OK(first_use_in_thumb());
    return passed();
}
