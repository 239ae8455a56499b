#include "../check.h"

static patina_event_t handler;
static patina_signal_t bell;

static int wait_for_bell(void *)
{
    patina_notice_t notice;
    int error = patina_event_wait_until(handler, &notice, in(PATINA_MS(5)));
    return error ? error : (int)notice.count;
}

static void stop_the_woken(int (*stop)(patina_thread_t thread))
{
    patina_thread_t first = start(wait_for_bell, NULL, 20), second = start(wait_for_bell, NULL, 10);
    nap(PATINA_MS(1));
    OK(patina_signal_trigger(bell));
    OK(stop(first));
    EQUAL(join(second), 1);
    OK(patina_thread_kill(first));
    join(first);
}

int main(void)
{
    OK(patina_event_create(&handler));
    OK(patina_signal_create(&bell));
    OK(patina_event_add(handler, bell.source, 0));
    stop_the_woken(patina_thread_kill);
    stop_the_woken(patina_thread_suspend);
    EQUAL(patina_event_poll(handler, &(patina_notice_t){0}), -EAGAIN);
    return passed();
}
