/* Seeded sequences of calls, which print a line for each. The test compares those with Linux's. */
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

static uint32_t state;

static inline unsigned pick(unsigned count)
{
    state = state * 1664525 + 1013904223;
    return (state >> 8) % count;
}

#define ONE_OF(list) ((list)[pick(sizeof(list) / sizeof *(list))])

static inline const char *name_of(int error)
{
#define NAME(error)                                                                                          \
    {                                                                                                        \
        error, #error                                                                                        \
    }
    static const struct {
        int error;
        const char *name;
    } names[] = {
        NAME(ENOENT),     NAME(EEXIST),       NAME(ENOTDIR),    NAME(EISDIR),       NAME(ENOTEMPTY),
        NAME(EINVAL),     NAME(EBADF),        NAME(EBUSY),      NAME(EAGAIN),       NAME(EPIPE),
        NAME(ENOTCONN),   NAME(EISCONN),      NAME(ECONNRESET), NAME(ECONNREFUSED), NAME(EADDRINUSE),
        NAME(EOPNOTSUPP), NAME(EDESTADDRREQ), NAME(ESPIPE),     {0, "none"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (names[i].error == error)
            return names[i].name;
    }
    return "another error";
}

/* Ends the line that the caller has begun. */
static inline long outcome(long result)
{
    if (result < 0)
        printf(": %s\n", name_of(errno));
    else
        printf(": %ld\n", result);
    return result;
}

static inline void fill(unsigned char *bytes, size_t size)
{
    for (size_t i = 0, value = pick(256); i < size; i++)
        bytes[i] = (unsigned char)(value + i * 7 + i / 256);
}

/* Of what a read has given. */
static inline long digest(const unsigned char *bytes, long count)
{
    uint32_t sum = 0;
    for (long i = 0; i < count; i++)
        sum = sum * 31 + bytes[i];
    return count <= 0 ? count : count + 100000 * (long)(sum % 9973);
}
