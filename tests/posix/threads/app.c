/* Plain POSIX: the test also runs this file on Linux. */
#include "../../system/posix.h"
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t *changed;
static pthread_key_t key;
static sem_t done;
static atomic_int count;
static const struct timespec no_time = {0, 1000000000};

static struct timespec *soon(clockid_t clock)
{
    static _Thread_local struct timespec time;
    CHECK(clock_gettime(clock, &time) == 0);
    time.tv_sec += (time.tv_nsec + 2000000) / 1000000000;
    time.tv_nsec = (time.tv_nsec + 2000000) % 1000000000;
    return &time;
}

static int has_passed(clockid_t clock, const struct timespec *time)
{
    struct timespec now;
    CHECK(clock_gettime(clock, &now) == 0);
    return now.tv_sec > time->tv_sec || (now.tv_sec == time->tv_sec && now.tv_nsec >= time->tv_nsec);
}

static pthread_t start(void *(*entry)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, entry, argument) == 0);
    return thread;
}

static void *join(pthread_t thread)
{
    void *result;
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

static void add_one(void *counter) { ++*(atomic_int *)counter; }

static void set_again(void *value)
{
    count += 10;
    CHECK(!pthread_getspecific(key) && pthread_setspecific(key, value) == 0);
}

static void *leave_early(void *result)
{
    CHECK(pthread_setspecific(key, result) == 0);
    pthread_cleanup_push(add_one, &count);
    pthread_cleanup_push(add_one, &count);
    pthread_cleanup_pop(0);
    pthread_exit(result);
    pthread_cleanup_pop(0);
}

static void *post(void *semaphore)
{
    CHECK(sem_post(semaphore) == 0);
    return NULL;
}

static void threads_and_keys(void)
{
    CHECK(pthread_key_create(&key, set_again) == 0);
    CHECK(join(start(leave_early, &key)) == &key && count == 41);
    CHECK(pthread_setspecific(key, &key) == 0 && pthread_key_delete(key) == 0);
    CHECK(pthread_setspecific(key, &key) == EINVAL);
    CHECK(pthread_key_create(&key, NULL) == 0 && !pthread_getspecific(key));
    CHECK(pthread_join(pthread_self(), NULL) == EDEADLK);

    pthread_attr_t attributes;
    CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 1) == EINVAL);
    CHECK(pthread_attr_setdetachstate(&attributes, 7) == EINVAL);
    CHECK(pthread_attr_setschedparam(&attributes, &(struct sched_param){5}) == EINVAL);
    CHECK(pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED) == 0);
    for (int i = 0; i < 40; i++) { /* more than the limit, so each must be freed */
        pthread_t thread;
        CHECK(pthread_create(&thread, &attributes, post, &done) == 0 && sem_wait(&done) == 0);
    }
}

static void *meet_held_mutex(void *held)
{
    CHECK(pthread_mutex_trylock(held) == EBUSY && pthread_mutex_unlock(held) == EPERM);
    CHECK(pthread_mutex_timedlock(held, soon(CLOCK_REALTIME)) == ETIMEDOUT);
    CHECK(pthread_mutex_timedlock(held, &no_time) == EINVAL);
    return NULL;
}

static void mutexes(void)
{
    pthread_mutexattr_t attributes;
    pthread_mutex_t own;
    CHECK(pthread_mutexattr_init(&attributes) == 0 && pthread_mutexattr_settype(&attributes, 9) == EINVAL);
    for (int i = 0; i < 40; i++) {
        CHECK(pthread_mutexattr_settype(&attributes,
                                        i % 2 ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_ERRORCHECK) == 0);
        CHECK(pthread_mutex_init(&own, &attributes) == 0 && pthread_mutex_lock(&own) == 0);
        CHECK(pthread_mutex_lock(&own) == (i % 2 ? 0 : EDEADLK) && pthread_mutex_destroy(&own) == EBUSY);
        join(start(meet_held_mutex, &own));
        CHECK(pthread_mutex_unlock(&own) == 0 && pthread_mutex_unlock(&own) == (i % 2 ? 0 : EPERM));
        CHECK(pthread_mutex_destroy(&own) == 0);
    }
}

static void *await_change(void *unused)
{
    CHECK(pthread_mutex_lock(&mutex) == 0 && sem_post(&done) == 0);
    while (changed)
        CHECK(pthread_cond_wait(changed, &mutex) == 0);
    CHECK(pthread_mutex_unlock(&mutex) == 0);
    return unused;
}

static void conditions(void)
{
    pthread_condattr_t attributes;
    pthread_cond_t condition;
    CHECK(pthread_condattr_init(&attributes) == 0 &&
          pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0);
    CHECK(pthread_cond_init(&condition, &attributes) == 0 && pthread_mutex_lock(&mutex) == 0);
    const struct timespec *deadline = soon(CLOCK_MONOTONIC);
    CHECK(pthread_cond_signal(&condition) == 0 &&
          pthread_cond_timedwait(&condition, &mutex, deadline) == ETIMEDOUT);
    CHECK(has_passed(CLOCK_MONOTONIC, deadline) &&
          pthread_cond_timedwait(&condition, &mutex, &no_time) == EINVAL);
    CHECK(pthread_mutex_unlock(&mutex) == 0);

    changed = &condition;
    pthread_t first = start(await_change, NULL), second = start(await_change, NULL);
    CHECK(sem_wait(&done) == 0 && sem_wait(&done) == 0 && pthread_mutex_lock(&mutex) == 0);
    changed = NULL;
    CHECK(pthread_cond_signal(&condition) == 0 && pthread_cond_signal(&condition) == 0);
    CHECK(pthread_mutex_unlock(&mutex) == 0 && pthread_cond_destroy(&condition) == 0);
    memset(&condition, 0xff, sizeof condition);
    CHECK(!join(first) && !join(second));
}

static void *write_shared(void *unused)
{
    CHECK(pthread_rwlock_trywrlock(&shared) == EBUSY);
    CHECK(pthread_rwlock_timedwrlock(&shared, soon(CLOCK_REALTIME)) == ETIMEDOUT);
    CHECK(sem_post(&done) == 0 && pthread_rwlock_wrlock(&shared) == 0 && count++ == 1);
    CHECK(pthread_rwlock_rdlock(&shared) == EDEADLK && pthread_rwlock_tryrdlock(&shared) == EBUSY);
    CHECK(pthread_rwlock_unlock(&shared) == 0);
    return unused;
}

static void read_write_locks(void)
{
    count = 0;
    CHECK(pthread_rwlock_rdlock(&shared) == 0);
    pthread_t writer = start(write_shared, NULL);
    CHECK(sem_wait(&done) == 0 && usleep(1000) == 0 && pthread_rwlock_rdlock(&shared) == 0);
    CHECK(pthread_rwlock_unlock(&shared) == 0 && usleep(1000) == 0 && count++ == 0);
    CHECK(pthread_rwlock_unlock(&shared) == 0 && !join(writer) && count == 2);
}

static void count_slowly(void) { CHECK(usleep(1000) == 0 && count++ == 0); }

static void *run_once(void *once)
{
    CHECK(pthread_once(once, count_slowly) == 0 && count == 1); // NOLINT(*unix.API): it is joined in time
    return NULL;
}

static void onces(void)
{
    for (int i = 0; i < 40; i++) {
        pthread_once_t once = PTHREAD_ONCE_INIT;
        count = 0;
        pthread_t other = start(run_once, &once);
        CHECK(!run_once(&once) && !join(other));
    }
}

static void clocks_and_semaphores(void)
{
    const struct timespec *deadline = soon(CLOCK_MONOTONIC);
    CHECK(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, deadline, NULL) == 0);
    CHECK(has_passed(CLOCK_MONOTONIC, deadline) && sched_yield() == 0 && sleep(0) == 0);
    deadline = soon(CLOCK_MONOTONIC);
    CHECK(nanosleep(&(struct timespec){0, 2000000}, NULL) == 0 && has_passed(CLOCK_MONOTONIC, deadline));
    CHECK(clock_nanosleep(99, 0, deadline, NULL) == EINVAL);
    FAILS(nanosleep(&no_time, NULL), EINVAL);
    FAILS(nanosleep(&(struct timespec){.tv_sec = -1}, NULL), EINVAL);

    int value;
    FAILS(sem_timedwait(&done, soon(CLOCK_REALTIME)), ETIMEDOUT);
    CHECK(sem_post(&done) == 0 && sem_getvalue(&done, &value) == 0 && value == 1 && sem_destroy(&done) == 0);
    CHECK(sem_init(&done, 0, 0x7fffffff) == 0);
    FAILS(sem_post(&done), EOVERFLOW);
}

int main(void)
{
    CHECK(sem_init(&done, 0, 0) == 0);
    threads_and_keys();
    mutexes();
    conditions();
    read_write_locks();
    onces();
    clocks_and_semaphores();

    char byte;
    CHECK(read(STDIN_FILENO, &byte, 1) == 0);
    FAILS(write(17, "x", 1), EBADF);
    FAILS(close(-1), EBADF);
    puts("passed");
    return 0;
}
