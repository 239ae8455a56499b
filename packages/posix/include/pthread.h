/* POSIX threads. Members whose names end in `_` are the library's own. */
#ifndef PATINA_POSIX_PTHREAD_H
#define PATINA_POSIX_PTHREAD_H

#include <patina/sync.h>
#include <sched.h>
#include <time.h>

#define PTHREAD_STACK_MIN             1024
#define PTHREAD_DESTRUCTOR_ITERATIONS 4

#define PTHREAD_CREATE_JOINABLE 0
#define PTHREAD_CREATE_DETACHED 1
#define PTHREAD_INHERIT_SCHED   0
#define PTHREAD_EXPLICIT_SCHED  1

#define PTHREAD_MUTEX_NORMAL     0
#define PTHREAD_MUTEX_RECURSIVE  1
#define PTHREAD_MUTEX_ERRORCHECK 2
#define PTHREAD_MUTEX_DEFAULT    PTHREAD_MUTEX_NORMAL
#define PTHREAD_PRIO_NONE        0
#define PTHREAD_PRIO_INHERIT     1
#define PTHREAD_PRIO_PROTECT     2

/* All zero, so that an object in zeroed memory works as it does on Linux. */
/* clang-format off */
#ifdef __cplusplus
#define PATINA_POSIX_ZEROED_ {}
#else
#define PATINA_POSIX_ZEROED_ {0}
#endif
/* clang-format on */
#define PTHREAD_MUTEX_INITIALIZER  PATINA_POSIX_ZEROED_
#define PTHREAD_COND_INITIALIZER   PATINA_POSIX_ZEROED_
#define PTHREAD_RWLOCK_INITIALIZER PATINA_POSIX_ZEROED_
#define PTHREAD_ONCE_INIT          PATINA_POSIX_ZEROED_

typedef unsigned long pthread_t; /* the id of its patina_thread_t */
typedef unsigned pthread_key_t;

typedef struct {
    int detach_state_, inherits_, policy_, priority_;
    size_t stack_size_;
} pthread_attr_t;

typedef struct {
    int type_, protocol_;
} pthread_mutexattr_t;

typedef struct {
    clockid_t clock_;
} pthread_condattr_t;

typedef struct {
    int unused_;
} pthread_rwlockattr_t;

typedef struct {
    int is_made_, type_;
    patina_mutex_t mutex_;
} pthread_mutex_t;

typedef struct {
    int is_made_;
    patina_blockpoint_t signalled_;
} pthread_cond_t;

typedef struct {
    int is_made_, holders_;
    pthread_t writer_;
    patina_blockpoint_t released_;
} pthread_rwlock_t;

typedef struct {
    int is_done_, callers_;
    pthread_mutex_t mutex_;
} pthread_once_t;

struct patina_posix_cleanup {
    void (*routine_)(void *);
    void *argument_;
    struct patina_posix_cleanup *outer_;
};

#define pthread_cleanup_push(routine, argument)                                                              \
    do {                                                                                                     \
        struct patina_posix_cleanup patina_cleanup_ = {(routine), (argument), 0};                            \
    patina_posix_push_cleanup(&patina_cleanup_)
#define pthread_cleanup_pop(runs)                                                                            \
    patina_posix_pop_cleanup(runs);                                                                          \
    }                                                                                                        \
    while (0)

__BEGIN_DECLS
void patina_posix_push_cleanup(struct patina_posix_cleanup *cleanup);
void patina_posix_pop_cleanup(int runs);

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*entry)(void *),
                   void *argument);
int pthread_join(pthread_t thread, void **result);
int pthread_detach(pthread_t thread);
void pthread_exit(void *result) __attribute__((noreturn));
pthread_t pthread_self(void);
int pthread_equal(pthread_t a, pthread_t b);
int pthread_setschedparam(pthread_t thread, int policy, const struct sched_param *param);
int pthread_getschedparam(pthread_t thread, int *policy, struct sched_param *param);

int pthread_attr_init(pthread_attr_t *attributes);
int pthread_attr_destroy(pthread_attr_t *attributes);
int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state);
int pthread_attr_getdetachstate(const pthread_attr_t *attributes, int *state);
int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size);
int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size);
int pthread_attr_setinheritsched(pthread_attr_t *attributes, int inherits);
int pthread_attr_getinheritsched(const pthread_attr_t *attributes, int *inherits);
int pthread_attr_setschedpolicy(pthread_attr_t *attributes, int policy);
int pthread_attr_getschedpolicy(const pthread_attr_t *attributes, int *policy);
int pthread_attr_setschedparam(pthread_attr_t *attributes, const struct sched_param *param);
int pthread_attr_getschedparam(const pthread_attr_t *attributes, struct sched_param *param);

int pthread_mutexattr_init(pthread_mutexattr_t *attributes);
int pthread_mutexattr_destroy(pthread_mutexattr_t *attributes);
int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int type);
int pthread_mutexattr_gettype(const pthread_mutexattr_t *attributes, int *type);
int pthread_mutexattr_setprotocol(pthread_mutexattr_t *attributes, int protocol);
int pthread_mutexattr_getprotocol(const pthread_mutexattr_t *attributes, int *protocol);
int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes);
int pthread_mutex_destroy(pthread_mutex_t *mutex);
int pthread_mutex_lock(pthread_mutex_t *mutex);
int pthread_mutex_trylock(pthread_mutex_t *mutex);
int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline);
int pthread_mutex_unlock(pthread_mutex_t *mutex);

int pthread_condattr_init(pthread_condattr_t *attributes);
int pthread_condattr_destroy(pthread_condattr_t *attributes);
int pthread_condattr_setclock(pthread_condattr_t *attributes, clockid_t clock);
int pthread_condattr_getclock(const pthread_condattr_t *attributes, clockid_t *clock);
int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes);
int pthread_cond_destroy(pthread_cond_t *condition);
int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex);
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline);
int pthread_cond_signal(pthread_cond_t *condition);
int pthread_cond_broadcast(pthread_cond_t *condition);

int pthread_rwlockattr_init(pthread_rwlockattr_t *attributes);
int pthread_rwlockattr_destroy(pthread_rwlockattr_t *attributes);
int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes);
int pthread_rwlock_destroy(pthread_rwlock_t *lock);
int pthread_rwlock_rdlock(pthread_rwlock_t *lock);
int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock);
int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *deadline);
int pthread_rwlock_wrlock(pthread_rwlock_t *lock);
int pthread_rwlock_trywrlock(pthread_rwlock_t *lock);
int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *deadline);
int pthread_rwlock_unlock(pthread_rwlock_t *lock);

int pthread_once(pthread_once_t *once, void (*routine)(void));

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *));
int pthread_key_delete(pthread_key_t key);
int pthread_setspecific(pthread_key_t key, const void *value);
void *pthread_getspecific(pthread_key_t key);
__END_DECLS

#endif
