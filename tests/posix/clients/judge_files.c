#include "clients.h"

static char block[60 * 1024], back[sizeof block];

static void put(const char *name, char byte, size_t size)
{
    int file = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    CHECK(write(file, memset(block, byte, size), size) == (ssize_t)size && close(file) == 0);
}

static void check_holds(int file, char byte, size_t size)
{
    CHECK(read(file, back, sizeof back) == (ssize_t)size &&
          memcmp(back, memset(block, byte, size), size) == 0);
    CHECK(close(file) == 0);
}

static void keep_the_quota(void)
{
    for (enum deed deed = 0; deed < FILE_DEEDS; deed++) {
        patina_process_t process = start("neighbour", deed);
        sleep(5);
        put("whole", 'w', sizeof block);
        check_holds(open("whole", O_RDONLY), 'w', sizeof block);
        put("whole", 'x', sizeof block); /* with no room for both versions */
        check_holds(open("whole", O_RDONLY), 'x', sizeof block);
        FAILS(truncate("whole", 70 * 1024), ENOSPC);
        int status;
        CHECK(unlink("whole") == 0 && patina_process_join(process, &status) == 0 && status == 0);
    }
}

static void overfill_a_stream(void)
{
    FILE *stream = fopen("stream", "w");
    CHECK(fwrite(block, 1, sizeof block, stream) == sizeof block && !ferror(stream));
    CHECK(fwrite(block, 1, sizeof block, stream) < sizeof block && errno == ENOSPC && ferror(stream));
    clearerr(stream);
    CHECK(fputc('x', stream) == 'x' && fflush(stream) == EOF && ferror(stream));
    CHECK(fputc('x', stream) == 'x');
    FAILS(fclose(stream), ENOSPC);
    CHECK(unlink("stream") == 0);
}

/* Its blocks must not go to another file while it can still be read. */
static void outlive_the_name(void)
{
    put("old", 'o', 9000);
    put("new", 'n', 9000);
    int old = open("old", O_RDONLY);
    CHECK(rename("new", "old") == 0);
    for (int round = 0; round < 20; round++)
        put("churn", 'c', 15000);
    check_holds(old, 'o', 9000);
    check_holds(open("old", O_RDONLY), 'n', 9000);
    CHECK(unlink("churn") == 0);
}

static void refuse_long_paths(void)
{
    char name[3000] = "";
    CHECK(close(open(memset(name, 'x', 255), O_WRONLY | O_CREAT, 0666)) == 0 && unlink(name) == 0);
    FAILS(open(memset(name, 'x', 256), O_WRONLY | O_CREAT, 0666), ENAMETOOLONG);
    FAILS(mkdir(memset(name, 'x', sizeof name - 1), 0777), ENAMETOOLONG);
    name[250] = '\0';
    CHECK(mkdir("d", 0777) == 0 && mkdir("d/deeper", 0777) == 0);
    FAILS(rename("d", name), ENAMETOOLONG);
}

static void restart(const char *name) { CHECK(patina_component_restart(name) == 0 && usleep(100) == 0); }

static void carry_on(void)
{
    int stale = open("old", O_RDWR);
    CHECK(write(stale, "lost", 4) == 4);
    FILE *stream = fopen("stream", "w");
    CHECK(fputs("lost", stream) >= 0 && fflush(stream) == 0);
    restart("files");
    FAILS(fclose(stream), EIO);
    int fresh = open("old", O_RDONLY);
    FAILS(read(stale, back, 1), EIO);
    FAILS(close(stale), EIO);
    check_holds(fresh, 'n', 9000);

    restart("disk"); /* which forgets everything */
    FAILS(open("old", O_RDONLY), EIO);
    FAILS(open("old", O_RDONLY), ENOENT);
    put("old", 'a', 10);
}

void judge_files(void)
{
    keep_the_quota();
    overfill_a_stream();
    outlive_the_name();
    refuse_long_paths();
    run("reader", 0);
    run("neighbour", LEAVE_A_STREAM_OPEN);
    run("neighbour", READ_THAT_STREAM);
    carry_on();
}
