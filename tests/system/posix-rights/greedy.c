#include "../posix.h"
#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#define AT(port)                                                                                             \
    (struct sockaddr *)&(struct sockaddr_in){                                                                \
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)},          \
        sizeof(struct sockaddr_in)

int main(void)
{
    sleep(1);
    int first = socket(AF_INET, SOCK_STREAM, 0), second = socket(AF_INET, SOCK_DGRAM, 0);
    FAILS(bind(first, AT(22)), EACCES);
    FAILS(connect(first, AT(82)), EACCES);
    FAILS(sendto(second, "x", 1, 0, AT(82)), EACCES);
    CHECK(bind(second, AT(80)) == 0 && socket(AF_INET, SOCK_STREAM, 0) >= 0);
    FAILS(socket(AF_INET, SOCK_STREAM, 0), EMFILE);

    const char *ways[] = {"secret", "/modest/secret", "../modest/secret", "/../modest/secret",
                          ".//../modest/secret"};
    for (int i = 0; i < 5; i++)
        CHECK(open(ways[i], O_RDONLY) == -1);

    static char block[1024];
    int file = open("big", O_WRONLY | O_CREAT, 0666), kilobytes = 0;
    while (write(file, block, sizeof block) > 0 && fsync(file) == 0)
        kilobytes++;
    CHECK(errno == ENOSPC && kilobytes >= 32 && kilobytes <= 64);
    puts("passed");
    sleep(60);
    return 0;
}
