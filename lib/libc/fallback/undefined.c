/* What -fsanitize=undefined calls, for a picolibc that lacks it. The first finding is a fault. */
#include <libc/libc.h>
#include <stdio.h>

/* The compiler begins each description of a check with this. */
struct place {
    const char *file;
    uint32_t line, column;
};

static _Noreturn void report(const struct place *place, const char *cause)
{
    if (place->file)
        fprintf(stderr, "%s:%u: ", place->file, (unsigned)place->line);
    patina_libc_fail(cause);
}

/* The compiler knows these names with other parameters, which are not read here. */
#define HANDLER(name, cause)                                                                                 \
    WEAK void handle_##name(const struct place *) __asm__("__ubsan_handle_" #name);                          \
    void handle_##name(const struct place *place) { report(place, cause); }

/* The second is for -fno-sanitize-recover. */
#define HANDLERS(name, cause) HANDLER(name, cause) HANDLER(name##_abort, cause)

HANDLERS(add_overflow, "signed integer overflow")
HANDLERS(sub_overflow, "signed integer overflow")
HANDLERS(mul_overflow, "signed integer overflow")
HANDLERS(negate_overflow, "signed integer overflow")
HANDLERS(divrem_overflow, "division by zero, or one that overflows")
HANDLERS(shift_out_of_bounds, "shift out of bounds")
HANDLERS(out_of_bounds, "index out of bounds")
HANDLERS(vla_bound_not_positive, "array length is not positive")
HANDLERS(pointer_overflow, "pointer arithmetic overflows")
HANDLERS(type_mismatch_v1, "pointer is null, misaligned or to too small an object")
HANDLERS(load_invalid_value, "invalid value of a bool or an enum")
HANDLERS(float_cast_overflow, "float out of the range of an integer")
HANDLERS(nonnull_arg, "null argument for a nonnull parameter")
HANDLERS(nonnull_return_v1, "null result of a returns_nonnull function")
HANDLERS(invalid_builtin, "invalid argument of a built-in function")
HANDLER(builtin_unreachable, "unreachable code was reached")
HANDLER(missing_return, "function ended without a result")
