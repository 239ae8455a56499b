/* The web server. It has a thread for each connection, and listens again whenever `net` has restarted. */
#include "http.h"
#include "status.h"
#include "updates.h"
#include "uploads.h"
#include <logger.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PORT    80
#define WORKERS 6

extern const char page[];

static const volatile struct status *shared;
static int listener = -1;
/* Held by the one worker that waits for the next connection. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void give_status(struct exchange *exchange)
{
    struct status status;
    char json[300];
    do {
        status.cycles = shared->cycles;
        status = (struct status){status.cycles, shared->missed, shared->worst_response_ns,
                                 shared->water, shared->air,    shared->power};
    } while (status.cycles != shared->cycles);
    snprintf(json, sizeof json,
             "{\"uptime_s\":%.3f,\"water_c\":%.3f,\"target_c\":%.3f,\"air_c\":%.3f,\"heater_percent\":%.1f,"
             "\"cycles\":%lu,\"missed_deadlines\":%lu,\"worst_response_ns\":%lu}\n",
             (double)patina_time_current() / 1e9, status.water / 1e3, TARGET / 1e3, status.air / 1e3,
             status.power / 10.0, (unsigned long)status.cycles, (unsigned long)status.missed,
             (unsigned long)status.worst_response_ns);
    http_answer(exchange, "200 OK", "application/json", json);
}

static void give_samples(struct exchange *exchange)
{
    char piece[1024];
    int count = logger_read(0, piece, sizeof piece);
    if (count < 0) {
        http_say(exchange, "503 Service Unavailable");
    } else if (http_begin(exchange, "200 OK", "text/csv", -1)) {
        for (uint32_t offset = 0; count > 0 && http_write(exchange, piece, (size_t)count);)
            count = logger_read(offset += (uint32_t)count, piece, sizeof piece);
    }
}

static void route(struct exchange *exchange)
{
    const char *path = exchange->path;
    if (strncmp(path, "/files/", strlen("/files/")) == 0 && path[strlen("/files/")])
        uploads_serve(exchange, path + strlen("/files/"));
    else if (strncmp(path, "/update/", strlen("/update/")) == 0)
        updates_serve(exchange, path + strlen("/update/"));
    else if (strcmp(exchange->method, "GET") != 0 && strcmp(exchange->method, "HEAD") != 0)
        http_say(exchange, "405 Method Not Allowed");
    else if (strcmp(path, "/") == 0)
        http_answer(exchange, "200 OK", "text/html; charset=utf-8", page);
    else if (strcmp(path, "/status") == 0)
        give_status(exchange);
    else if (strcmp(path, "/samples.csv") == 0)
        give_samples(exchange);
    else if (strcmp(path, "/files") == 0 || strcmp(path, "/files/") == 0)
        uploads_list(exchange);
    else
        http_say(exchange, "404 Not Found");
}

static void listen_anew(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(PORT)};
    close(listener);
    listener = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&address, sizeof address) < 0 || listen(listener, WORKERS) < 0) {
        patina_log(PATINA_LOG_WARNING, "cannot listen on port %d: %s", PORT, strerror(errno));
        sleep(1);
    } else {
        patina_log(PATINA_LOG_INFO, "listening on port %d", PORT);
    }
}

static void *work(void *unused)
{
    for (;;) {
        struct exchange exchange = {0};
        pthread_mutex_lock(&turn);
        while ((exchange.socket = accept(listener, NULL, NULL)) < 0)
            listen_anew();
        pthread_mutex_unlock(&turn);
        const char *refusal = http_read_request(&exchange);
        if (refusal)
            http_say(&exchange, refusal);
        else
            route(&exchange);
        http_close(&exchange);
    }
    return unused;
}

int main(void)
{
    if (patina_mem_shared_map_named("status", (void **)&shared, NULL) < 0)
        return 1;
    listen_anew(); /* first, so that an early visitor waits and is not refused */
    uploads_tidy();
    updates_restore();
    for (int count = 1; count < WORKERS; count++) {
        if (pthread_create(&(pthread_t){0}, NULL, work, NULL) != 0)
            return 1;
    }
    return work(NULL) != NULL;
}
