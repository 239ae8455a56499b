/* As much of HTTP/1.1 as the gateway needs: one request on each connection. */
#include <patina.h>
#include <stdbool.h>
#include <sys/types.h>

struct exchange {
    int socket;
    const char *method;
    char *path;   /* decoded, and without its query */
    long length;  /* of the body, or -1 if the request does not say */
    bool expects; /* to be asked for its body */

    patina_time_t deadline;
    size_t held, taken; /* of `buffer` */
    char buffer[4096];
};

/* Gives NULL, or the status with which to refuse it. */
const char *http_read_request(struct exchange *exchange);
ssize_t http_read_body(struct exchange *exchange, void *bytes, size_t size);

/* A `length` of -1 lets the body run until the connection closes. */
bool http_begin(struct exchange *exchange, const char *status, const char *type, long length);
/* For HEAD it sends nothing, and gives false. */
bool http_write(struct exchange *exchange, const void *bytes, size_t size);
void http_answer(struct exchange *exchange, const char *status, const char *type, const char *body);
/* With the status as its text. */
void http_say(struct exchange *exchange, const char *status);
void http_close(struct exchange *exchange);
