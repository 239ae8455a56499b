/* Where Patina differs from Linux: priorities, limits, and files without a server. It ends in a fault. */
#include "../../system/posix.h"
#include <fcntl.h>
#include <patina.h>
#include <pthread.h>
#include <unistd.h>

static void *own_priority(void *unused)
{
    patina_thread_params_t params;
    CHECK(!unused && patina_thread_get_params(patina_thread_self(), &params) == 0);
    return (void *)params.priority;
}

static pthread_t early;

int patina_init(void) { return pthread_create(&early, NULL, own_priority, NULL); }

int main(void)
{
    void *priority;
    CHECK(pthread_join(early, &priority) == 0 && priority == (void *)12);
    CHECK(pthread_join(early, NULL) == ESRCH);

    pthread_t urgent, equal, refused;
    pthread_attr_t attributes;
    CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setschedpolicy(&attributes, SCHED_FIFO) == 0);
    CHECK(pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED) == 0);
    CHECK(pthread_attr_setschedparam(&attributes, &(struct sched_param){13}) == 0);
    CHECK(pthread_create(&refused, &attributes, own_priority, NULL) == EPERM);
    CHECK(pthread_attr_setschedparam(&attributes, &(struct sched_param){11}) == 0);
    CHECK(pthread_create(&urgent, &attributes, own_priority, NULL) == 0);
    CHECK(pthread_create(&equal, NULL, own_priority, NULL) == 0);
    CHECK(pthread_create(&refused, NULL, own_priority, NULL) == EAGAIN);
    CHECK(pthread_join(urgent, &priority) == 0 && priority == (void *)11);
    CHECK(pthread_join(equal, &priority) == 0 && priority == (void *)10);

    FAILS(open("file", O_RDONLY), ENOSYS);
    CHECK(!fopen("file", "w") && errno == ENOSYS);

    static pthread_mutex_t mutexes[5];
    CHECK(pthread_mutex_lock(&mutexes[0]) == 0 && pthread_mutex_lock(&mutexes[1]) == 0);
    CHECK(pthread_mutex_init(&mutexes[2], NULL) == 0 && pthread_mutex_init(&mutexes[3], NULL) == EAGAIN);
    puts("passed");
    return pthread_mutex_lock(&mutexes[4]);
}
