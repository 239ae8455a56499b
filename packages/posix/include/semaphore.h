/* Unnamed POSIX semaphores, for the threads of one component. */
#ifndef PATINA_POSIX_SEMAPHORE_H
#define PATINA_POSIX_SEMAPHORE_H

#include <patina/blockpoint.h>
#include <time.h>

#define SEM_VALUE_MAX 0x7fffffff

typedef struct {
    patina_blockpoint_t posted_;
    int value_;
} sem_t;

__BEGIN_DECLS
int sem_init(sem_t *semaphore, int is_shared, unsigned value);
int sem_destroy(sem_t *semaphore);
int sem_wait(sem_t *semaphore);
int sem_trywait(sem_t *semaphore);
int sem_timedwait(sem_t *semaphore, const struct timespec *deadline);
int sem_post(sem_t *semaphore);
int sem_getvalue(sem_t *semaphore, int *value);
__END_DECLS

#endif
