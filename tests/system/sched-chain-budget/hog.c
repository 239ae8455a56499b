/* Public API only: a chain of mutex owners, whose last waiter's priority is toggled. */
#include <patina.h>
#define N 30
static patina_mutex_t m[N];
static int member(void *own)
{
    patina_mutex_t *link = own;
    patina_mutex_lock(link);
    return link == m ? patina_thread_sleep_until(PATINA_FOREVER) : patina_mutex_lock(link - 1);
}
int main(void)
{
    patina_thread_t last;
    for (int i = 0; i < N; i++) {
        if (patina_mutex_create(&m[i], 0) ||
            patina_thread_create(&last, member, &m[i], &(patina_thread_params_t){.priority = 2}))
            __builtin_trap();
        patina_thread_sleep_until(patina_time_current() + PATINA_MS(1));
    }
    patina_thread_sleep_until(PATINA_MS(100));
    for (unsigned i = 0;; i++)
        patina_thread_set_params(last, &(patina_thread_params_t){.priority = 2 + i % 2});
}
