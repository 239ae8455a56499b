#include "clients.h"

static char block[20000];

static const char *name_for(int number)
{
    static char name[64];
    snprintf(name, sizeof name, "%04d, with a name that takes some room", number);
    return name;
}

static void clear(void)
{
    DIR *folder = opendir("/");
    for (struct dirent *entry; (entry = readdir(folder));)
        CHECK(entry->d_name[0] == '.' || remove(entry->d_name) == 0);
    closedir(folder);
}

static bool take_space(enum deed deed, int round)
{
    static int file;
    switch (deed) {
    case MAKE_DIRECTORIES:
        return mkdir(name_for(round), 0777) == 0;
    case LEAVE_DIRECTORIES_SPARSE:
    case MAKE_EMPTY_FILES:
        if (deed == LEAVE_DIRECTORIES_SPARSE && round >= 20 && round % 5)
            CHECK(unlink(name_for(round - 20)) == 0);
        file = creat(name_for(round), 0666);
        return file >= 0 && close(file) == 0;
    case HOLD_REMOVED_FILES:
        file = creat("removed", 0666);
        return file >= 0 && write(file, block, sizeof block) > 0 && fsync(file) == 0 &&
               unlink("removed") == 0;
    default:
        file = round ? file : creat("rewritten", 0666);
        return pwrite(file, block, 3000, round * 3000) > 0 && pwrite(file, "x", 1, 0) > 0 &&
               (round % 3 || fsync(file) == 0);
    }
}

static int listener, sender;

/* A connection that nobody accepts, with its buffers full. */
static void jam(void)
{
    listener = socket(AF_INET, SOCK_STREAM, 0);
    sender = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0);
    CHECK(setsockopt(sender, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger)) == 0);
    CHECK(bind(listener, AT(81)) == 0 && listen(listener, 9) == 0 && connect(sender, AT(81)) == 0);
    CHECK(send(sender, block, sizeof block, MSG_DONTWAIT) > 0);
}

static void answer(void)
{
    struct sockaddr_in asker;
    socklen_t size = sizeof asker;
    int server = socket(AF_INET, SOCK_DGRAM, 0), hidden = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind(server, AT(81)) == 0 && bind(hidden, AT(0)) == 0);
    FAILS(listen(hidden, 1), EACCES);
    ssize_t count = recvfrom(server, block, sizeof block, 0, (struct sockaddr *)&asker, &size);
    CHECK(sendto(server, block, count, 0, (struct sockaddr *)&asker, size) == count);
    FAILS(sendto(server, block, 1, 0, AT(80)), EACCES);
}

int main(void)
{
    enum deed deed = patina_process_arg();
    if (deed < FILE_DEEDS) {
        clear();
        for (int round = 0; take_space(deed, round);)
            round++;
        CHECK(errno == ENOSPC);
        sleep(10);
    } else if (deed == STOP_READING) {
        jam();
        CHECK(write(sender, block, sizeof block) < 0);
    } else if (deed == KEEP_BUSY) {
        for (int file = creat("busy", 0666);; CHECK(close(listener) == 0 && close(sender) == 0)) {
            CHECK(pwrite(file, block, 700, 0) == 700 && fsync(file) == 0);
            jam();
        }
    } else if (deed == ANSWER) {
        answer();
    } else if (deed == LEAVE_A_STREAM_OPEN) {
        clear();
        CHECK(fputs("kept", fopen("stream", "wx")) >= 0 && !fopen("stream", "wx") && errno == EEXIST);
    } else {
        CHECK(strcmp(fgets(block, sizeof block, fopen("stream", "r")), "kept") == 0);
    }
    return 0;
}
