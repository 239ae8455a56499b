/* Makes the three calls that the test can trap, and then says which managers still answer. */
#include "timeline.h"

static const char *outcome(int result)
{
    return result == 0 ? "works" : result == -ECONNRESET ? "reset" : "other";
}

static patina_event_t handler;

static int wait_for_nothing(void *)
{
    int result = patina_event_wait_until(handler, &(patina_notice_t){0}, HALFWAY + STEP);
    return result == -ETIMEDOUT ? 0 : result;
}

int main(void)
{
    patina_timer_t timer;
    patina_signal_t signal;
    patina_channel_t channel;
    OK(patina_timer_create(&timer));
    OK(patina_signal_create(&signal));
    OK(patina_event_create(&handler));
    OK(patina_channel_create(&channel, NULL, 4, 1));
    patina_thread_t waiter = spawn(wait_for_nothing, NULL, 20);

    OK(patina_thread_sleep_until(HALFWAY));
    patina_io_print("timermgr %s\n", outcome(patina_timer_free(timer)));
    patina_io_print("evtmgr %s\n", outcome(patina_signal_destroy(signal)));
    patina_io_print("chanmgr %s\n", outcome(patina_channel_destroy(channel)));

    int status;
    OK(patina_thread_join(waiter, &status));
    patina_io_print("waiter %s\n", outcome(status));
    patina_io_print("timermgr %s\n", outcome(patina_timer_create(&timer)));
    patina_io_print("evtmgr %s\n", outcome(patina_signal_create(&signal)));
    patina_io_print("chanmgr %s\n", outcome(patina_channel_create(&channel, NULL, 4, 1)));
    return 0;
}
