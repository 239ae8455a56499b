/* Each step is watched by the probe, and then named on the console. */
#include "guest.h"

#define WATCH(name, step)                                                                                    \
    do {                                                                                                     \
        probe_begin();                                                                                       \
        step();                                                                                              \
        probe_end();                                                                                         \
        names[watched++] = name;                                                                             \
    } while (0)

static patina_mutex_t mutex;
static patina_semaphore_t semaphore;
static patina_endpoint_t sender, receiver;

static void lock(void) { OK(patina_mutex_lock(&mutex)); }
static void unlock(void) { OK(patina_mutex_unlock(&mutex)); }
static void give(void) { OK(patina_semaphore_give(&semaphore)); }
static void take(void) { OK(patina_semaphore_take(&semaphore)); }
static void send(void) { OK(patina_channel_send_until(&sender, "word", 4, PATINA_FOREVER)); }
static void receive(void)
{
    EXPECT(patina_channel_recv_until(&receiver, (char[4]){0}, 4, PATINA_FOREVER), 4);
}

static int rival(void *)
{
    lock();
    unlock();
    take();
    receive();
    return 0;
}

int main(void)
{
    const char *names[16];
    size_t watched = 0;
    patina_channel_t channel;
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_semaphore_create(&semaphore, 0, 1));
    OK(patina_channel_create(&channel, NULL, 4, 1));
    OK(patina_channel_get_send(&sender, channel));
    OK(patina_channel_get_recv(&receiver, channel));

    WATCH("lock", lock);
    WATCH("unlock", unlock);
    WATCH("give", give);
    WATCH("take", take);
    WATCH("send", send);
    WATCH("receive", receive);

    lock();
    patina_thread_t thread = spawn(rival, NULL, 20);
    WATCH("contended unlock", unlock);
    WATCH("contended give", give);
    WATCH("contended send", send);
    OK(patina_thread_join(thread, NULL));

    WATCH("lock afterwards", lock);
    WATCH("unlock afterwards", unlock);
    WATCH("give afterwards", give);
    WATCH("send afterwards", send);
    for (size_t i = 0; i < watched; i++)
        patina_io_print("%s\n", names[i]);
    return 0;
}
