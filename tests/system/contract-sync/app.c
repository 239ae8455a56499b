#include "parts.h"
#include <patina/blockpoint.h>

static void all_three_count_as_locks(void)
{
    patina_mutex_t mutexes[8], spare;
    patina_semaphore_t semaphore;
    patina_blockpoint_t blockpoint;
    for (int i = 0; i < 8; i++)
        OK(patina_mutex_create(&mutexes[i], 0));
    OK(patina_semaphore_create(&semaphore, 0, 1));
    OK(patina_blockpoint_create(&blockpoint));
    EQUAL(patina_mutex_create(&spare, 0), -ENOMEM);
    EQUAL(patina_semaphore_create(&(patina_semaphore_t){0}, 0, 1), -ENOMEM);
    EQUAL(patina_blockpoint_create(&(patina_blockpoint_t){0}), -ENOMEM);
    OK(patina_semaphore_destroy(&semaphore));
    OK(patina_mutex_create(&spare, 0));
}

int main(void)
{
    test_mutexes();
    test_chains();
    test_semaphores();
    test_blockpoints();
    all_three_count_as_locks();
    return passed();
}
