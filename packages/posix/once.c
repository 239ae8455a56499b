/* Latecomers wait on a mutex, and so lend their priority. The last of them gives that mutex back. */
#include "library.h"
#include <pthread.h>

int pthread_once(pthread_once_t *once, void (*routine)(void))
{
    if (LOAD(once->is_done_))
        return 0;
    patina_posix_lock();
    once->callers_++;
    patina_posix_unlock();

    pthread_mutex_lock(&once->mutex_); /* If the routine's thread ended in it, it runs again. */
    if (!once->is_done_) {
        routine();
        STORE(once->is_done_, true);
    }
    pthread_mutex_unlock(&once->mutex_);

    patina_posix_lock();
    if (--once->callers_ == 0)
        pthread_mutex_destroy(&once->mutex_);
    patina_posix_unlock();
    return 0;
}
