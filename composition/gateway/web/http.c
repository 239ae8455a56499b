#include "http.h"
#include <ctype.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

/* A peer has this long, and a millisecond more for each byte of a body. So a slow one cannot keep a thread.
 */
#define PATIENCE      PATINA_MS(5000)
#define TIME_PER_BYTE PATINA_MS(1)

static bool await(struct exchange *exchange, short events)
{
    patina_time_t left = patina_time_sub(exchange->deadline, patina_time_current());
    struct pollfd entry = {.fd = exchange->socket, .events = events};
    return left > 0 && poll(&entry, 1, (int)((left < PATIENCE ? left : PATIENCE) / PATINA_MS(1))) == 1;
}

static ssize_t receive(struct exchange *exchange, void *bytes, size_t size)
{
    return await(exchange, POLLIN) ? recv(exchange->socket, bytes, size, MSG_DONTWAIT) : -1;
}

static bool send_all(struct exchange *exchange, const char *bytes, size_t size)
{
    for (ssize_t count; size > 0; bytes += count, size -= (size_t)count) {
        count = await(exchange, POLLOUT) ? send(exchange->socket, bytes, size, MSG_DONTWAIT) : -1;
        if (count < 0)
            return false;
        exchange->deadline += count * TIME_PER_BYTE;
    }
    return true;
}

/* NULL if it does not come, or does not fit. */
static char *read_line(struct exchange *exchange)
{
    char *line = &exchange->buffer[exchange->taken], *end;
    while (!(end = memchr(line, '\n', exchange->held - exchange->taken))) {
        size_t room = sizeof exchange->buffer - exchange->held;
        ssize_t count = room ? receive(exchange, &exchange->buffer[exchange->held], room) : -1;
        if (count <= 0)
            return NULL;
        exchange->held += (size_t)count;
    }
    exchange->taken += (size_t)(end - line) + 1;
    end[end > line && end[-1] == '\r' ? -1 : 0] = '\0';
    return line;
}

static bool decode(char *path)
{
    char *to = path;
    for (const char *from = path; *from && *from != '?'; to++) {
        if (*from != '%') {
            *to = *from++;
            continue;
        }
        if (!isxdigit((unsigned char)from[1]) || !isxdigit((unsigned char)from[2]))
            return false;
        *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
        from += 3;
        if (!*to)
            return false;
    }
    *to = '\0';
    return true;
}

static const char *value_of(const char *line, const char *name)
{
    size_t length = strlen(name);
    return strncasecmp(line, name, length) == 0 ? line + length + strspn(line + length, " \t") : NULL;
}

static const char *take_header(struct exchange *exchange, const char *line)
{
    const char *length = value_of(line, "Content-Length:");
    exchange->expects |= value_of(line, "Expect:") != NULL;
    if (length) {
        char *end;
        exchange->length = strtol(length, &end, 10);
        if (!isdigit((unsigned char)*length) || end[strspn(end, " \t")])
            return "400 Bad Request";
    }
    return value_of(line, "Transfer-Encoding:") ? "411 Length Required" : NULL;
}

const char *http_read_request(struct exchange *exchange)
{
    exchange->method = "";
    exchange->length = -1;
    exchange->deadline = patina_time_current() + PATIENCE;
    char *request = read_line(exchange), *line = request, *rest;
    const char *refusal = NULL;
    while (line && *line && !refusal) {
        line = read_line(exchange);
        refusal = line ? take_header(exchange, line) : NULL;
    }
    if (!line)
        return exchange->held == sizeof exchange->buffer ? "431 Request Header Fields Too Large"
                                                         : "408 Request Timeout";
    const char *method = strtok_r(request, " ", &rest);
    exchange->path = method ? strtok_r(NULL, " ", &rest) : NULL;
    if (!exchange->path || !decode(exchange->path))
        return "400 Bad Request";
    exchange->method = method;
    return refusal;
}

ssize_t http_read_body(struct exchange *exchange, void *bytes, size_t size)
{
    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    if (exchange->expects)
        send_all(exchange, go_on, strlen(go_on));
    exchange->expects = false;
    ssize_t count =
        (ssize_t)(size < exchange->held - exchange->taken ? size : exchange->held - exchange->taken);
    memcpy(bytes, &exchange->buffer[exchange->taken], (size_t)count);
    exchange->taken += (size_t)count;
    count = count ? count : receive(exchange, bytes, size);
    exchange->deadline += count > 0 ? count * TIME_PER_BYTE : 0;
    return count;
}

/* The policy lets the page run its own script and ask the gateway, and lets nothing else run at all. */
bool http_begin(struct exchange *exchange, const char *status, const char *type, long length)
{
    char head[400], counted[32] = "";
    bool is_page = strncmp(type, "text/html", strlen("text/html")) == 0;
    if (length >= 0)
        snprintf(counted, sizeof counted, "Content-Length: %ld\r\n", length);
    int size = snprintf(
        head, sizeof head,
        "HTTP/1.1 %s\r\nContent-Type: %s\r\n%sConnection: close\r\nCache-Control: no-store\r\n"
        "X-Content-Type-Options: nosniff\r\nContent-Security-Policy: default-src 'none'%s\r\n\r\n",
        status, type, counted,
        is_page ? "; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src 'self'; img-src data:"
                : "");
    exchange->deadline = patina_time_current() + PATIENCE;
    return send_all(exchange, head, (size_t)size);
}

bool http_write(struct exchange *exchange, const void *bytes, size_t size)
{
    return strcmp(exchange->method, "HEAD") != 0 && send_all(exchange, bytes, size);
}

void http_answer(struct exchange *exchange, const char *status, const char *type, const char *body)
{
    if (http_begin(exchange, status, type, (long)strlen(body)))
        http_write(exchange, body, strlen(body));
}

void http_say(struct exchange *exchange, const char *status)
{
    char text[64];
    snprintf(text, sizeof text, "%s\n", status);
    http_answer(exchange, status, "text/plain", text);
}

/* To close with unread bytes would reset the connection, and the peer could lose the answer. */
void http_close(struct exchange *exchange)
{
    shutdown(exchange->socket, SHUT_WR);
    exchange->deadline = patina_time_current() + PATINA_MS(1000);
    while (receive(exchange, exchange->buffer, sizeof exchange->buffer) > 0) {
    }
    close(exchange->socket);
}
