/* Port 7 echoes, and port 9 never accepts. A datagram can also ask for a restart, or for a name's address. */
#include "../../system/posix.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <patina.h>
#include <pthread.h>
#include <unistd.h>

static int bound(int type, int port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    int descriptor = socket(AF_INET, type, 0);
    CHECK(bind(descriptor, (struct sockaddr *)&address, sizeof address) == 0);
    CHECK(type == SOCK_DGRAM || listen(descriptor, 2) == 0);
    return descriptor;
}

static void *echo_stream(void *argument)
{
    char bytes[3000];
    int stream = (int)argument;
    for (ssize_t count;
         (count = read(stream, bytes, sizeof bytes)) > 0 && write(stream, bytes, count) == count;) {
    }
    close(stream);
    return NULL;
}

static ssize_t obey(char *text, ssize_t length)
{
    struct addrinfo *found;
    text[length] = '\0';
    if (strncmp(text, "restart ", 8) == 0)
        CHECK(puts(text) >= 0 && patina_component_restart(text + 8) == 0);
    if (strncmp(text, "resolve ", 8) != 0)
        return length;
    int error = getaddrinfo(text + 8, NULL, NULL, &found);
    return sprintf(text, "%s",
                   error ? gai_strerror(error) : inet_ntoa(((struct sockaddr_in *)found->ai_addr)->sin_addr));
}

static void *echo_datagrams(void *unused)
{
    for (;;) {
        static char bytes[5000];
        struct sockaddr_in asker;
        socklen_t size = sizeof asker;
        int server = bound(SOCK_DGRAM, 7);
        for (ssize_t count;
             (count = recvfrom(server, bytes, sizeof bytes - 1, 0, (struct sockaddr *)&asker, &size)) >= 0;)
            sendto(server, bytes, obey(bytes, count), 0, (struct sockaddr *)&asker, size);
        CHECK(errno == ECONNRESET && close(server) == 0);
    }
    return unused;
}

int main(void)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, echo_datagrams, NULL) == 0);
    for (;;) {
        int listener = bound(SOCK_STREAM, 7), deaf = bound(SOCK_STREAM, 9);
        puts("listening");
        for (int stream; (stream = accept(listener, NULL, NULL)) >= 0 || errno == EMFILE;) {
            if (stream >= 0)
                CHECK(pthread_create(&thread, NULL, echo_stream, (void *)stream) == 0 &&
                      pthread_detach(thread) == 0);
            else
                usleep(1000);
        }
        CHECK(errno == ECONNRESET && close(listener) == 0 && close(deaf) == 0);
    }
}
