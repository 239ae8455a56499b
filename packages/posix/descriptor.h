/* Descriptors. Each stands for an object of some kind, which a server or the console keeps. A kind lives in
 * a file of its own, beside the call that makes its descriptors, and is linked only with that call. */
#ifndef POSIX_DESCRIPTOR_H
#define POSIX_DESCRIPTOR_H

#include "library.h"
#include <limits.h>
#include <sys/stat.h>
#include <sys/types.h>

/* In place of an offset: the object's own position, which then moves. */
#define AT_POSITION (-1)

struct descriptor {
    const struct descriptor_kind *kind;
    int number;
    bool closes_on_exec; /* It is only remembered, since nothing executes. */
    int flags;           /* as `open` took them */
    uint64_t handle; /* Never used twice, so a call that races with `close` cannot reach another object. */
};

/* Each gives a negative errno value if it fails. All but the first three may be null. */
struct descriptor_kind {
    int (*read)(const struct descriptor *, void *bytes, size_t size, off_t offset);
    int (*write)(const struct descriptor *, const void *bytes, size_t size, off_t offset);
    int (*stat)(const struct descriptor *, struct stat *status);
    int (*seek)(const struct descriptor *, off_t offset, int whence);
    int (*sync)(const struct descriptor *);
    int (*truncate)(const struct descriptor *, off_t size);
    int (*close)(const struct descriptor *);
    /* For FIONREAD. */
    int (*waiting_bytes)(const struct descriptor *);
    /* Before O_APPEND or O_NONBLOCK changes. */
    int (*set_flags)(const struct descriptor *, int flags);
};

extern const struct descriptor_kind patina_posix_console;

/* Gives the lowest free number, or -EMFILE. It comes before the object is made, so that nothing is made in
 * vain. patina_posix_finish_opening() must follow. */
int patina_posix_reserve(void);
/* Gives a copy, so that no lock is held during a call. -EBADF unless it is open. */
int patina_posix_look_up(int number, struct descriptor *descriptor);
/* Gives the number back if `result` is an error, and else installs it. Returns as `open` does. */
int patina_posix_finish_opening(int result, const struct descriptor *descriptor);

/* As many bytes as a result can count. */
static inline size_t countable(size_t size) { return size < INT_MAX ? size : INT_MAX; }

#endif
