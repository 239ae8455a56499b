#include "../posix.h"
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static sem_t dropped;
static long turn;

static void drop(void *value) { sem_post(&dropped); }
static void make_key(void) { CHECK(pthread_key_create(&key, drop) == 0); }

static void *take_turns(void *arg)
{
    CHECK(pthread_once(&once, make_key) == 0 && pthread_setspecific(key, &arg) == 0);
    for (int round = 0; round < 100; round++) {
        CHECK(pthread_mutex_lock(&mutex) == 0);
        while (turn % 3 != (long)arg)
            CHECK(pthread_cond_wait(&changed, &mutex) == 0);
        turn++;
        CHECK(pthread_cond_broadcast(&changed) == 0 && pthread_mutex_unlock(&mutex) == 0);
    }
    CHECK(pthread_getspecific(key) == &arg);
    return NULL;
}

int main(void)
{
    pthread_t threads[3];
    CHECK(sem_init(&dropped, 0, 0) == 0);
    for (long i = 0; i < 3; i++)
        CHECK(pthread_create(&threads[i], NULL, take_turns, (void *)i) == 0);
    for (int i = 0; i < 3; i++)
        CHECK(pthread_join(threads[i], NULL) == 0 && sem_wait(&dropped) == 0);
    CHECK(turn == 300);
    FAILS(sem_trywait(&dropped), EAGAIN);

    struct timespec before, after;
    CHECK(clock_gettime(CLOCK_REALTIME, &before) == 0 && usleep(2000) == 0 &&
          pthread_mutex_lock(&mutex) == 0);
    CHECK(pthread_cond_timedwait(&changed, &mutex, &before) == ETIMEDOUT &&
          pthread_mutex_trylock(&mutex) == EBUSY);
    CHECK(clock_gettime(CLOCK_REALTIME, &after) == 0);
    CHECK((after.tv_sec - before.tv_sec) * 1000000000ll + after.tv_nsec - before.tv_nsec >= 2000000);
    CHECK(!fopen("none", "r") && write(STDOUT_FILENO, "passed\n", 7) == 7);
    return 0;
}
