#include "../check.h"

static int fill(void *unused)
{
    patina_endpoint_t back;
    OK(patina_channel_retrieve_send(&back, "back"));
    while (patina_channel_send_until(&back, "word", 4, PATINA_FOREVER) == 0) {
    }
    return 0;
}

int main(void)
{
    patina_endpoint_t out;
    patina_event_t handler;
    char word[4];
    start(fill, NULL, 5);
    OK(patina_channel_retrieve_recv(&out, "out"));
    OK(patina_event_create(&handler));
    OK(patina_event_add(handler, out.source, 0));
    while (patina_event_wait(handler, &(patina_notice_t){0}) == 0) {
        while (patina_channel_recv(&out, word, sizeof word) > 0) {
        }
    }
    return 1;
}
