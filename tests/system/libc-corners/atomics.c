/* Each form links and gives the right value. tests/evidence preempts and kills them. */
#include "../check.h"
#include "parts.h"
#include <fenv.h>
#include <stdatomic.h>
#include <stdbool.h>

#define OLD     0x0123456789ABCDEFull
#define OPERAND 0xF0F0F0F0F0F0F0F0ull

static uint64_t wide;

#define CHECK_FORM(call, result, stored) (wide = OLD, EQUAL(call, result), EQUAL(wide, stored))
#define CHECK_ARITHMETIC(name, stored)                                                                       \
    CHECK_FORM(__atomic_fetch_##name(&wide, OPERAND, __ATOMIC_SEQ_CST), OLD, stored);                        \
    CHECK_FORM(__atomic_##name##_fetch(&wide, OPERAND, __ATOMIC_RELAXED), stored, stored);                   \
    CHECK_FORM(__sync_fetch_and_##name(&wide, OPERAND), OLD, stored);                                        \
    CHECK_FORM(__sync_##name##_and_fetch(&wide, OPERAND), stored, stored)

static void check_wide(void)
{
    CHECK_ARITHMETIC(add, OLD + OPERAND);
    CHECK_ARITHMETIC(sub, OLD - OPERAND);
    CHECK_ARITHMETIC(and, (OLD & OPERAND));
    CHECK_ARITHMETIC(or, (OLD | OPERAND));
    CHECK_ARITHMETIC(xor, (OLD ^ OPERAND));
    CHECK_ARITHMETIC(nand, ~(OLD & OPERAND));
    CHECK_FORM(__atomic_load_n(&wide, __ATOMIC_ACQUIRE), OLD, OLD);
    CHECK_FORM((__atomic_store_n(&wide, OPERAND, __ATOMIC_RELEASE), 0), 0, OPERAND);
    CHECK_FORM(__atomic_exchange_n(&wide, OPERAND, __ATOMIC_SEQ_CST), OLD, OPERAND);
    CHECK_FORM(__sync_lock_test_and_set(&wide, OPERAND), OLD, OPERAND);
    CHECK_FORM((__sync_lock_release(&wide), 0), 0, 0);
    CHECK_FORM(__sync_bool_compare_and_swap(&wide, OLD, OPERAND), true, OPERAND);
    CHECK_FORM(__sync_bool_compare_and_swap(&wide, (uint32_t)OLD, OPERAND), false, OLD);
    CHECK_FORM(__sync_val_compare_and_swap(&wide, OLD, OPERAND), OLD, OPERAND);
    CHECK_FORM(__sync_val_compare_and_swap(&wide, 0, OPERAND), OLD, OLD);
}

struct point {
    int x, y, z;
};

static void check_struct(void)
{
    static _Atomic struct point shared;
    struct point seen = {0};
    atomic_store(&shared, ((struct point){1, 2, 3}));
    CHECK(!atomic_compare_exchange_strong(&shared, &seen, ((struct point){0})) && seen.z == 3);
    CHECK(atomic_compare_exchange_strong(&shared, &seen, ((struct point){4, 5, 6})));
    seen = atomic_exchange(&shared, ((struct point){7, 8, 9}));
    CHECK(seen.x == 4 && seen.z == 6);
    seen = atomic_load(&shared);
    CHECK(seen.x == 7 && seen.z == 9);
    CHECK(!atomic_is_lock_free(&shared));
}

void check_atomics(void)
{
    check_wide();
    check_struct();

    static _Atomic double sum = 1.5;
    static _Atomic float ratio = 1;
    sum += 2;
    CHECK(sum == 3.5);
    OK(feclearexcept(FE_ALL_EXCEPT));
    ratio /= 0.0f;
    EQUAL(fetestexcept(FE_ALL_EXCEPT), FE_DIVBYZERO);

    volatile size_t word = 4, double_word = 8;
    CHECK(__atomic_is_lock_free(word, &wide) && !__atomic_is_lock_free(word, (char *)&wide + 1));
    EQUAL(__atomic_is_lock_free(double_word, &wide), ATOMIC_LLONG_LOCK_FREE == 2);
}
