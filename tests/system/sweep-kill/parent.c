#include "../check.h"

#define INSTANTS 400

static patina_endpoint_t queue;

/* The child's message arrives whole or not at all. */
static void drain_queue(char filling)
{
    static char message[1500];
    int length = patina_channel_recv(&queue, message, sizeof message);
    if (length != -EPIPE) {
        EQUAL(length, sizeof message);
        CHECK(message[0] == filling && message[length - 1] == filling);
    }
    EQUAL(patina_channel_recv(&queue, message, sizeof message), -EPIPE);
}

static int run_child_for(patina_time_t duration, char filling)
{
    patina_endpoint_t ring;
    void *board;
    size_t size;
    patina_process_t child = launch("child", filling);
    nap(duration);
    int ring_error = patina_channel_retrieve_recv(&ring, "ring");
    int board_error = patina_mem_shared_map_named("board", &board, &size);
    OK(patina_process_kill(child));
    int status = reap(child);
    if (ring_error != -ENOENT)
        OK(patina_channel_close(&ring));
    if (board_error != -ENOENT)
        OK(patina_mem_shared_unmap(board));
    drain_queue(filling);
    return status;
}

int main(void)
{
    size_t memory = patina_mem_available();
    OK(patina_channel_retrieve_recv(&queue, "queue"));
    OK(run_child_for(PATINA_MS(5), 0));
    patina_time_t began = patina_time_current();
    OK(reap(launch("child", 0)));
    patina_time_t whole_run = patina_time_current() - began;
    drain_queue(0);

    int killed = 0;
    for (int instant = 0; instant < INSTANTS; instant++) {
        int status = run_child_for(whole_run * instant / INSTANTS, (char)instant);
        CHECK(status == 0 || status == PATINA_STATUS_KILLED);
        killed += status != 0;
    }
    CHECK(killed > INSTANTS / 2);
    OK(run_child_for(PATINA_MS(5), 0));
    EQUAL(patina_mem_available(), memory);
    return passed();
}
