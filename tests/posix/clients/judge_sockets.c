#include "clients.h"
#include <netdb.h>
#include <patina/socket.h>

static char bytes[40000];

static int listening(int port)
{
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0);
    CHECK(bind(listener, AT(port)) == 0 && listen(listener, 1) == 0);
    return listener;
}

static void pair_up(int ends[2])
{
    int listener = listening(80);
    ends[0] = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(connect(ends[0], AT(80)) == 0);
    ends[1] = accept(listener, NULL, NULL);
    CHECK(ends[1] >= 0 && close(listener) == 0);
}

/* Far more connections than there are places, each closed with its data still on the way. */
static void talk(void)
{
    for (int round = 0; round < 100; round++) {
        int ends[2];
        pair_up(ends);
        ssize_t sent = send(ends[0], bytes, sizeof bytes, MSG_DONTWAIT);
        CHECK(sent > 8192 && sent < (ssize_t)sizeof bytes && close(ends[0]) == 0);
        CHECK(recv(ends[1], bytes, sizeof bytes, MSG_WAITALL) == sent && close(ends[1]) == 0);
    }
}

/* One more than the backlog, each of which speaks before it is accepted. */
static void crowd(void)
{
    int listener = listening(80), callers[3];
    for (int i = 0; i < 3; i++) {
        callers[i] = socket(AF_INET, SOCK_STREAM, 0);
        CHECK(connect(callers[i], AT(80)) == 0 && write(callers[i], "abc", 3) == 3);
    }
    CHECK(close(callers[0]) == 0);
    for (int i = 0; i < 3; i++) {
        int accepted = accept(listener, NULL, NULL);
        CHECK(recv(accepted, bytes, 3, MSG_DONTWAIT) == 3 && close(accepted) == 0);
    }
    CHECK(close(callers[1]) == 0 && close(callers[2]) == 0 && close(listener) == 0);
}

static void time_out(void)
{
    int ends[2];
    pair_up(ends);
    struct timeval patience = {0, 3000};
    CHECK(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0);
    CHECK(setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0);
    patina_time_t start = patina_time_current();
    bytes[0] = 'k';
    FAILS(recv(ends[0], bytes, 10, 0), EAGAIN);
    CHECK(bytes[0] == 'k' && patina_time_current() >= start + PATINA_MS(3));
    CHECK(write(ends[0], bytes, sizeof bytes) > 0);
    FAILS(write(ends[0], bytes, sizeof bytes), EAGAIN);
    CHECK(close(ends[0]) == 0 && close(ends[1]) == 0);
}

static bool has_fired(patina_event_t handler)
{
    patina_notice_t notice;
    return patina_event_poll(handler, &notice) == 0 && notice.tag == 7;
}

static void restart_net(void) { CHECK(patina_component_restart("net") == 0 && usleep(100) == 0); }

/* To ask how a connect went is all that a program does at its first notice. */
static void hear_a_greeting(void)
{
    patina_event_t handler;
    patina_source_t source;
    int listener = listening(80), caller = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), error;
    CHECK(patina_socket_source(caller, &source) == 0 && patina_event_create(&handler) == 0 &&
          patina_event_add(handler, source, 7) == 0);
    FAILS(connect(caller, AT(80)), EINPROGRESS);
    CHECK(has_fired(handler));
    CHECK(getsockopt(caller, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error}) == 0 && !error);
    int greeter = accept(listener, NULL, NULL);
    CHECK(!has_fired(handler) && write(greeter, "hi", 2) == 2 && has_fired(handler));
    CHECK(poll(&(struct pollfd){.fd = caller, .events = POLLIN}, 1, 0) == 1 && has_fired(handler));
    CHECK(close(caller) == 0 && close(greeter) == 0 && close(listener) == 0);
    CHECK(patina_event_delete(handler) == 0);
}

static void be_a_source(void)
{
    int ends[2];
    patina_event_t handler;
    patina_source_t source;
    pair_up(ends);
    CHECK(patina_socket_source(0, &source) == -ENOTSOCK && patina_socket_source(ends[1], &source) == 0);
    CHECK(patina_event_create(&handler) == 0 && patina_event_add(handler, source, 7) == 0 &&
          !has_fired(handler));
    CHECK(write(ends[0], "ab", 2) == 2 && has_fired(handler) && read(ends[1], bytes, 1) == 1);
    CHECK(has_fired(handler) && read(ends[1], bytes, 1) == 1 && !has_fired(handler));
    ssize_t sent = send(ends[1], bytes, sizeof bytes, MSG_DONTWAIT);
    FAILS(send(ends[1], bytes, sizeof bytes, MSG_DONTWAIT), EAGAIN);
    CHECK(!has_fired(handler) && recv(ends[0], bytes, sent, MSG_WAITALL) == sent && has_fired(handler));

    restart_net();
    int fresh = listening(80);
    struct pollfd entry = {.fd = ends[1], .events = POLLIN};
    CHECK(has_fired(handler) && poll(&entry, 1, -1) == 1 && entry.revents & POLLERR);
    FAILS(read(ends[1], bytes, 1), ECONNRESET);
    FAILS(write(ends[0], bytes, 1), ECONNRESET);
    CHECK(close(ends[0]) == 0 && close(ends[1]) == 0 && close(fresh) == 0);
}

static void get_an_answer(void)
{
    patina_process_t process = start("neighbour", ANSWER);
    int asker = socket(AF_INET, SOCK_DGRAM, 0), status;
    sleep(1);
    FAILS(sendto(asker, bytes, 4097, 0, AT(81)), EMSGSIZE);
    CHECK(sendto(asker, bytes, 4096, 0, AT(81)) == 4096 && recv(asker, bytes, sizeof bytes, 0) == 4096);
    CHECK(patina_process_join(process, &status) == 0 && status == 0 && close(asker) == 0);
}

static void read_names(void)
{
    struct addrinfo *found, hints = {.ai_socktype = SOCK_STREAM};
    char text[INET_ADDRSTRLEN];
    CHECK(getaddrinfo("localhost", "http", &hints, &found) == 0 && !found->ai_next);
    const struct sockaddr_in *address = (void *)found->ai_addr;
    CHECK(ntohs(address->sin_port) == 80 &&
          strcmp(inet_ntop(AF_INET, &address->sin_addr, text, sizeof text), "127.0.0.1") == 0);
    freeaddrinfo(found);
    CHECK(getaddrinfo("example.test", "80", &hints, &found) == EAI_AGAIN);
    CHECK(getaddrinfo("1.2.3.4", "65536", &hints, &found) == EAI_SERVICE &&
          inet_addr("10.1") == htonl(0x0A000001));
    static const char *const wrong[] = {"",         "1.2.3",  "1.2.3.4.", "1.2.3.256",
                                        "01.2.3.4", "1..2.3", " 1.2.3.4"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        CHECK(inet_pton(AF_INET, wrong[i], &(struct in_addr){0}) == 0);
}

void judge_sockets(void)
{
    patina_process_t process = start("neighbour", STOP_READING);
    sleep(1);
    patina_time_t begun = patina_time_current();
    talk();
    CHECK(patina_time_current() < begun + PATINA_MS(200)); /* so no timer of TCP's had to help */
    CHECK(patina_process_kill(process) == 0 && patina_process_join(process, &(int){0}) == 0);
    CHECK(close(listening(0)) == 0);
    crowd();
    time_out();
    get_an_answer();
    read_names();
    hear_a_greeting();
    be_a_source();
}
