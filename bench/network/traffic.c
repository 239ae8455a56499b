/* A client of the network that counts every instruction of the system: all time is work, except what the
 * least urgent thread gets. */
#include "traffic.h"
#include <assert.h>
#include <netinet/in.h>
#include <patina.h>
#include <patina/measure.h>
#include <unistd.h>

#define CLIENT_PRIORITY   10
#define SAMPLE_KIB        64
#define TURN_INSTRUCTIONS 3

static uint32_t turns;
static uint64_t samples[SAMPLES];
static _Alignas(4) char block[4096];

static int idle(void *unused)
{
    uint32_t count = 0;
    (void)unused;
    __asm__ volatile("1: adds %0, %0, #1\n str %0, [%1]\n b 1b" : "+r"(count) : "r"(&turns) : "cc", "memory");
    return 0;
}

/* Since the last call. */
static patina_time_t busy_time(void)
{
    static patina_time_t last_time;
    static uint32_t last_turns;
    uint32_t all_turns = __atomic_load_n(&turns, __ATOMIC_RELAXED);
    patina_time_t now = patina_time_current();
    patina_time_t busy =
        now - last_time - (uint64_t)(all_turns - last_turns) * TURN_INSTRUCTIONS * INSTRUCTION_NS;
    last_time = now;
    last_turns = all_turns;
    return busy;
}

static int bound_socket(int type)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(PORT)};
    int descriptor = socket(AF_INET, type, 0);
    int error = bind(descriptor, (struct sockaddr *)&address, sizeof address);
    assert(!error);
    return descriptor;
}

static void time_stream(int listener, bool sends, const char *row)
{
    patina_series_t series;
    int stream = accept(listener, NULL, NULL);
    size_t moved;
    patina_measure_init(&series, samples, SAMPLES);
    do {
        for (moved = 0; moved < SAMPLE_KIB * 1024;) {
            ssize_t count = sends ? write(stream, block, sizeof block) : read(stream, block, sizeof block);
            assert(count > 0);
            moved += (size_t)count;
        }
    } while (patina_measure_add(&series, busy_time() * 1024 / moved));
    close(stream);
    patina_measure_print(&series, row);
}

static void time_datagrams(int descriptor)
{
    patina_series_t series;
    patina_measure_init(&series, samples, SAMPLES);
    do {
        struct sockaddr_in asker;
        socklen_t size = sizeof asker;
        ssize_t count = recvfrom(descriptor, block, sizeof block, 0, (struct sockaddr *)&asker, &size);
        count = sendto(descriptor, block, (size_t)count, 0, (struct sockaddr *)&asker, size);
        assert(count == DATAGRAM_BYTES);
    } while (patina_measure_add(&series, busy_time()));
    patina_measure_print(&series, "udp_round_trip");
}

int main(void)
{
    patina_thread_t idler;
    int listener = bound_socket(SOCK_STREAM), datagrams = bound_socket(SOCK_DGRAM);
    if (listen(listener, 1) < 0 ||
        patina_thread_set_params(patina_thread_self(),
                                 &(patina_thread_params_t){.priority = CLIENT_PRIORITY}) < 0 ||
        patina_thread_create(&idler, idle, NULL, &(patina_thread_params_t){.priority = 1}) < 0)
        return 1;
    patina_io_print("listening\n");
    time_stream(listener, false, "tcp_receive");
    time_stream(listener, true, "tcp_send");
    time_datagrams(datagrams);
    return 0;
}
