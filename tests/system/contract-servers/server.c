#include "server.h"
#include "../check.h"

static patina_semaphore_t semaphore;
static patina_mutex_t mutex;
static patina_event_t handler;
static patina_endpoint_t empty, full;
static patina_thread_t sleeper;
static int outcome = 1, waiting, endings;
static patina_component_t last_ended;

static int sleep_forever(void *unused) { return patina_thread_sleep_until(PATINA_FOREVER); }

int patina_init(void)
{
    patina_channel_t channel;
    OK(patina_semaphore_create(&semaphore, 0, 1));
    OK(patina_mutex_create(&mutex, 0));
    OK(patina_event_create(&handler));
    OK(patina_channel_create(&channel, NULL, 1, 1));
    OK(patina_channel_get_recv(&empty, channel));
    OK(patina_channel_create(&channel, NULL, 1, 1));
    OK(patina_channel_get_send(&full, channel));
    sleeper = start(sleep_forever, NULL, 30);
    return patina_channel_send(&full, "", 1);
}

void patina_client_ended(patina_component_t client)
{
    EQUAL(waiting, 0);
    endings = client.id == last_ended.id ? endings + 1 : 1;
    last_ended = client;
}

static int wait_for(enum wait kind)
{
    switch (kind) {
    case SLEEP:
        return sleep_forever(NULL);
    case SEMAPHORE:
        return patina_semaphore_take(&semaphore);
    case EVENT:
        return patina_event_wait(handler, &(patina_notice_t){0});
    case RECEIVE:
        return patina_channel_recv_until(&empty, &(char){0}, 1, PATINA_FOREVER);
    case SEND:
        return patina_channel_send_until(&full, "", 1, PATINA_FOREVER);
    case JOIN:
        return patina_thread_join(sleeper, NULL);
    default:
        OK(patina_mutex_lock(&mutex));
        return patina_mutex_unlock(&mutex);
    }
}

int server_wait(enum wait kind)
{
    waiting++;
    outcome = wait_for(kind);
    EQUAL(wait_for(kind), outcome); /* Later waits of the same call end alike. */
    waiting--;
    return 0;
}

int server_outcome(void)
{
    int last = outcome;
    outcome = 1;
    return last;
}

int server_lock(void) { return patina_mutex_lock(&mutex); }
int server_unlock(void) { return patina_mutex_unlock(&mutex); }
int server_endings(uint32_t client) { return client == last_ended.id ? endings : 0; }
int server_crash(void) { __builtin_trap(); }
