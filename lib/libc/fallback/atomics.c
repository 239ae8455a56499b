/* The atomic operations that the compiler cannot do with ldrex and strex: on objects of odd sizes, and on
 * a Cortex-M those of 64 bits. They hold the C library's lock, so no kill leaves an object half written.
 * One core runs all threads, so every memory order is the same, and that argument is left out. */
#include <fenv.h>
#include <libc/libc.h>
#include <stdbool.h>
#include <string.h>
#include <sys/lock.h>

/* The compiler takes these names for its built-in functions, so C knows them by others. */
#define ROUTINE(result, name, ...)                                                                           \
    WEAK result routine##name(__VA_ARGS__) __asm__(#name);                                                   \
    result routine##name(__VA_ARGS__)

#ifdef __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8
#define WIDEST_LOCK_FREE 8
#else
#define WIDEST_LOCK_FREE 4
#endif

static void copy_at_once(void *to, const void *from, size_t size)
{
    __LIBC_LOCK();
    memcpy(to, from, size);
    __LIBC_UNLOCK();
}

/* `old` may be `desired`. */
static void exchange(size_t size, char *object, const char *desired, char *old)
{
    __LIBC_LOCK();
    for (size_t i = 0; i < size; i++) {
        char byte = object[i];
        object[i] = desired[i];
        old[i] = byte;
    }
    __LIBC_UNLOCK();
}

static bool compare_exchange(size_t size, void *object, void *expected, const void *desired)
{
    __LIBC_LOCK();
    bool is_equal = memcmp(object, expected, size) == 0;
    memcpy(is_equal ? object : expected, is_equal ? desired : object, size);
    __LIBC_UNLOCK();
    return is_equal;
}

ROUTINE(void, __atomic_load, size_t size, const void *object, void *to) { copy_at_once(to, object, size); }
ROUTINE(void, __atomic_store, size_t size, void *object, void *from) { copy_at_once(object, from, size); }

ROUTINE(void, __atomic_exchange, size_t size, void *object, void *desired, void *old)
{
    exchange(size, object, desired, old);
}

ROUTINE(bool, __atomic_compare_exchange, size_t size, void *object, void *expected, void *desired)
{
    return compare_exchange(size, object, expected, desired);
}

ROUTINE(bool, __atomic_is_lock_free, size_t size, const void *object)
{
    return size <= WIDEST_LOCK_FREE && ((size | (uintptr_t)object) & (size - 1)) == 0;
}

/* After an assignment such as += to an atomic float, with the exceptions of the attempt that counted. */
ROUTINE(void, __atomic_feraiseexcept, int exceptions) { feraiseexcept(exceptions & FE_ALL_EXCEPT); }

#if WIDEST_LOCK_FREE < 8

/* Makes a routine that stores `new`, and gives `result`, which is that or `old`. */
#define UPDATE(name, expression, result)                                                                     \
    ROUTINE(uint64_t, name, uint64_t *object, uint64_t operand)                                              \
    {                                                                                                        \
        __LIBC_LOCK();                                                                                       \
        uint64_t old = *object, new = (expression);                                                          \
        *object = new;                                                                                       \
        __LIBC_UNLOCK();                                                                                     \
        return result;                                                                                       \
    }

#define ARITHMETIC(operation, expression)                                                                    \
    UPDATE(__atomic_fetch_##operation##_8, expression, old)                                                  \
    UPDATE(__atomic_##operation##_fetch_8, expression, new)                                                  \
    UPDATE(__sync_fetch_and_##operation##_8, expression, old)                                                \
    UPDATE(__sync_##operation##_and_fetch_8, expression, new)

/* clang-format off */
ARITHMETIC(add, old + operand)
ARITHMETIC(sub, old - operand)
ARITHMETIC(and, old & operand)
ARITHMETIC(or, old | operand)
ARITHMETIC(xor, old ^ operand)
ARITHMETIC(nand, ~(old & operand))
UPDATE(__atomic_store_8, operand, old)
UPDATE(__atomic_exchange_8, operand, old)
UPDATE(__sync_lock_test_and_set_8, operand, old)
/* clang-format on */

ROUTINE(uint64_t, __atomic_load_8, const uint64_t *object)
{
    uint64_t value;
    copy_at_once(&value, object, sizeof value);
    return value;
}

ROUTINE(bool, __atomic_compare_exchange_8, uint64_t *object, uint64_t *expected, uint64_t desired)
{
    return compare_exchange(sizeof *object, object, expected, &desired);
}

ROUTINE(bool, __sync_bool_compare_and_swap_8, uint64_t *object, uint64_t expected, uint64_t desired)
{
    return compare_exchange(sizeof *object, object, &expected, &desired);
}

ROUTINE(uint64_t, __sync_val_compare_and_swap_8, uint64_t *object, uint64_t expected, uint64_t desired)
{
    compare_exchange(sizeof *object, object, &expected, &desired);
    return expected;
}

#endif
