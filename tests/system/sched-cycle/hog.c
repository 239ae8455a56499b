/* A deadlock of 30 threads; a loan enters it, and is taken away again while it is still spreading. */
#include <patina.h>
#define N     30
#define DELAY 4000
static patina_mutex_t m[N], entry;
static int member(void *own)
{
    patina_mutex_t *link = own;
    patina_mutex_lock(link);
    if (link == m)
        patina_mutex_lock(&entry);
    patina_thread_sleep_until(PATINA_MS(40) + PATINA_US(500) * (link - m));
    int error = patina_mutex_lock(&m[(link - m + 1) % N]);
    patina_io_print("member left: %d\n", error);
    return 0;
}
static int lender(void *u)
{
    patina_thread_sleep_until(PATINA_MS(100));
    return patina_mutex_lock(&entry);
}
static int sleeper(void *u) { return patina_thread_sleep_until(PATINA_FOREVER); }
int main(void)
{
    patina_thread_t t, other;
    patina_mutex_create(&entry, 0);
    for (int i = 0; i < N; i++)
        patina_mutex_create(&m[i], 0);
    for (int i = 0; i < N; i++)
        patina_thread_create(&t, member, &m[i], &(patina_thread_params_t){.priority = 2});
    patina_thread_create(&t, lender, 0, &(patina_thread_params_t){.priority = 20});
    patina_thread_create(&other, sleeper, 0, &(patina_thread_params_t){.priority = 2});
    patina_thread_sleep_until(PATINA_MS(100) + DELAY);
    entry.private_.owner = other.id; /* its own memory */
    return patina_mutex_lock(&entry);
}
