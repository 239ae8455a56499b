#include "library.h"
#include <pthread.h>

/* A key's generation is odd while it exists. A value counts only if it was set in that generation. */
static struct {
    unsigned generation;
    void (*destructor)(void *);
} keys[PTHREAD_KEYS_MAX];

static _Thread_local struct {
    unsigned generation;
    void *value;
} own[PTHREAD_KEYS_MAX];

static bool exists(pthread_key_t key) { return key < PTHREAD_KEYS_MAX && LOAD(keys[key].generation) % 2; }

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *))
{
    patina_posix_lock();
    pthread_key_t unused = 0;
    while (exists(unused))
        unused++;
    if (unused < PTHREAD_KEYS_MAX) {
        keys[unused].destructor = destructor;
        STORE(keys[unused].generation, keys[unused].generation + 1);
        *key = unused;
    }
    patina_posix_unlock();
    return unused < PTHREAD_KEYS_MAX ? 0 : EAGAIN;
}

int pthread_key_delete(pthread_key_t key)
{
    patina_posix_lock();
    bool existed = exists(key);
    if (existed)
        STORE(keys[key].generation, keys[key].generation + 1);
    patina_posix_unlock();
    return existed ? 0 : EINVAL;
}

int pthread_setspecific(pthread_key_t key, const void *value)
{
    if (!exists(key))
        return EINVAL;
    own[key].generation = LOAD(keys[key].generation);
    own[key].value = (void *)value;
    return 0;
}

void *pthread_getspecific(pthread_key_t key)
{
    return exists(key) && own[key].generation == LOAD(keys[key].generation) ? own[key].value : NULL;
}

void patina_posix_drop_keys(void)
{
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
            /* Read first: if the key is made anew in between, the value no longer counts. */
            void (*destructor)(void *) = LOAD(keys[key].destructor);
            void *value = pthread_getspecific(key);
            own[key].value = NULL;
            if (value && destructor)
                destructor(value);
        }
    }
}
