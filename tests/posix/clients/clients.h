#include "../../system/posix.h"
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <patina.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#define AT(port)                                                                                             \
    (struct sockaddr *)&(struct sockaddr_in){                                                                \
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)},          \
        sizeof(struct sockaddr_in)

enum deed {
    MAKE_DIRECTORIES,
    MAKE_EMPTY_FILES,
    LEAVE_DIRECTORIES_SPARSE,
    HOLD_REMOVED_FILES,
    REWRITE_UNSYNCED,
    FILE_DEEDS,
    STOP_READING = FILE_DEEDS,
    KEEP_BUSY,
    ANSWER,
    LEAVE_A_STREAM_OPEN,
    READ_THAT_STREAM,
};

patina_process_t start(const char *name, uint32_t deed);
void run(const char *name, uint32_t deed);
void judge_files(void);
void judge_sockets(void);
