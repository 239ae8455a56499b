/* Runs a generated workload, and then looks at what a power cut at each write and erase would have left. */
#include "../../system/posix.h"
#include "../sequences/sequence.h"
#include "journal.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILES = 4, LARGEST = 4000, MISSING = -1, EMPTY = 0 };

static const char *const names[FILES] = {"a", "b", "in/c", "in/d"};
static unsigned char contents[FILES][LARGEST], bytes[LARGEST + 1];
static long sizes[FILES] = {MISSING, MISSING, MISSING, MISSING};

/* After each step: what it confirmed, and the length of the journal by then. */
static struct moment {
    int length;
    long digests[FILES];
} moments[STEPS + 1];

static void note(struct moment *moment)
{
    moment->length = journal_length();
    for (int file = 0; file < FILES; file++)
        moment->digests[file] = digest(contents[file], sizes[file]);
}

static void write_to(unsigned file, int flags, long offset)
{
    long size = 1 + pick(pick(2) ? 60 : 1500);
    offset = offset + size > LARGEST ? 0 : offset;
    int descriptor = open(names[file], O_WRONLY | O_CREAT | flags, 0666);
    fill(&contents[file][offset], size);
    CHECK(pwrite(descriptor, &contents[file][offset], size / 2, offset) == size / 2);
    CHECK(pwrite(descriptor, &contents[file][offset + size / 2], size - size / 2, offset + size / 2) > 0);
    sizes[file] = flags & O_TRUNC || offset + size > sizes[file] ? offset + size : sizes[file];
    CHECK((pick(2) || fsync(descriptor) == 0) && close(descriptor) == 0);
}

static void take_step(void)
{
    unsigned file = pick(FILES), other = (file + 1 + pick(FILES - 1)) % FILES;
    switch (sizes[file] <= 0 ? 0 : pick(8)) {
    case 0:
    case 1:
        write_to(file, O_TRUNC, 0);
        break;
    case 2:
        write_to(file, 0, sizes[file]);
        break;
    case 3:
        write_to(file, 0, pick(sizes[file]));
        break;
    case 4:
        CHECK(truncate(names[file], sizes[file] /= 2) == 0);
        break;
    case 5:
        CHECK(unlink(names[file]) == 0);
        sizes[file] = MISSING;
        break;
    default:
        CHECK(rename(names[file], names[other]) == 0);
        memcpy(contents[other], contents[file], LARGEST);
        sizes[other] = sizes[file];
        sizes[file] = MISSING;
    }
}

/* A file is made, empty, before it is written. */
static void check_between(const struct moment *before, const struct moment *after)
{
    bool is_old = true, is_new = true;
    for (int file = 0; file < FILES; file++) {
        int descriptor = open(names[file], O_RDONLY);
        CHECK(descriptor >= 0 || errno == ENOENT);
        long found = descriptor < 0 ? MISSING : digest(bytes, read(descriptor, bytes, sizeof bytes));
        close(descriptor);
        is_old &= found == before->digests[file] ||
                  (found == EMPTY && before->digests[file] == MISSING && after->digests[file] != MISSING);
        is_new &= found == after->digests[file];
    }
    CHECK(is_old || is_new);
}

static void reboot_files(void) { CHECK(patina_component_restart("files") == 0 && usleep(100) == 0); }

static void check_cut(int length, unsigned tear)
{
    const struct moment *after = moments;
    while (after->length <= length && after != &moments[STEPS])
        after++;
    journal_cut(length, tear);
    reboot_files();
    int descriptor = open("after", O_WRONLY | O_CREAT | O_EXCL, 0666);
    CHECK(write(descriptor, bytes, 600) == 600 && close(descriptor) == 0);
    check_between(after == moments || after->length <= length ? after : after - 1, after);
}

int main(void)
{
    state = SEED;
    CHECK(mkdir("in", 0777) == 0);
    note(&moments[0]);
    for (int step = 1; step <= STEPS; step++) {
        take_step();
        note(&moments[step]);
    }
    int changes = journal_length();
    for (int length = 0; length <= changes; length++) {
        for (unsigned tear = 0; tear < 3; tear++)
            check_cut(length, tear);
    }
    printf("%d changes, each cut in three ways\n", changes);

    int damaged = journal_damage(0, 1024);
    reboot_files();
    FAILS(open("a", O_RDONLY), EIO);
    FAILS(mkdir("new", 0777), EIO);
    CHECK(journal_damage(0, 0) == damaged);
    puts("passed");
    return 0;
}
