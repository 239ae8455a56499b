#include "peer.h"
#include "../check.h"

#define UNTOUCHED 0xA5

static patina_endpoint_t end;
static uint8_t buffer[8192];

int peer_retrieve(const char *name) { return patina_channel_retrieve_recv(&end, name); }
int peer_destroy(uint32_t channel) { return patina_channel_destroy((patina_channel_t){channel}); }
int peer_close(void) { return patina_channel_close(&end); }

int peer_get(uint32_t channel, unsigned which)
{
    return (which == PATINA_SEND ? patina_channel_get_send
                                 : patina_channel_get_recv)(&end, (patina_channel_t){channel});
}

int peer_share_back(uint32_t channel)
{
    return patina_channel_share((patina_channel_t){channel}, patina_component_caller(), PATINA_RECV);
}

int peer_receive(size_t capacity)
{
    memset(buffer, UNTOUCHED, sizeof buffer);
    int result = patina_channel_recv(&end, buffer, capacity);
    size_t length = result > 0 ? (size_t)result : 0;
    for (size_t i = 0; i < sizeof buffer; i++)
        EQUAL(buffer[i], i < length ? pattern(length, i) : UNTOUCHED);
    return result;
}

/* The API hides a ring's address, but a one-page ring takes the place of a page just freed. */
int peer_scribble(void)
{
    void *page;
    OK(patina_mem_alloc_pages(&page, 1));
    OK(patina_mem_free_pages(page));
    OK(peer_retrieve("ring"));
    memset(page, 0x7F, PATINA_PAGE_SIZE);
    memset((uint32_t *)page + 6, 0, sizeof(uint32_t)); /* Its own end stays open. */
    return 0;
}
