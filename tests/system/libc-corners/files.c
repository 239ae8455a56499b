/* Calls that nothing serves link, and say so. */
#include "../check.h"
#include "parts.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define UNSERVED(call, result) (errno = 0, CHECK((call) == (result) && errno == ENOSYS))

int clock_gettime(clockid_t clock, struct timespec *time);

static void check_clock(void)
{
    struct timespec now;
    nap(PATINA_MS(1500));
    patina_time_t before = patina_time_current();
    OK(clock_gettime(CLOCK_REALTIME, &now));
    patina_time_t told = patina_time_create(now.tv_sec, now.tv_nsec);
    CHECK(now.tv_sec == 1 && before <= told && told <= patina_time_current());
    CHECK(clock_gettime(99, &now) == -1 && errno == EINVAL);
}

void check_files(void)
{
    check_clock();

    char name[L_tmpnam + 8] = "tXXXXXX";
    struct stat status;
    UNSERVED(fopen("a", "r"), NULL);
    UNSERVED(fopen("a", "w+"), NULL);
    UNSERVED(freopen("a", "w", stdout), NULL);
    UNSERVED(tmpfile(), NULL);
    UNSERVED(mkstemp(name), -1);
    UNSERVED(tmpnam(name), NULL);
    UNSERVED(remove("a"), -1);
    UNSERVED(rename("a", "b"), -1);
    UNSERVED(open("a", O_RDONLY), -1);
    UNSERVED(read(3, name, 1), -1);
    UNSERVED(write(3, name, 1), -1);
    UNSERVED(lseek(3, 0, SEEK_SET), -1);
    UNSERVED(close(3), -1);
    UNSERVED(stat("a", &status), -1);
    UNSERVED(fstat(3, &status), -1);
    UNSERVED(unlink("a"), -1);
    UNSERVED(isatty(3), 0);
    UNSERVED(mkdir("a", 0777), -1);
    UNSERVED(opendir("a"), NULL);
    UNSERVED(scandir("a", &(struct dirent **){0}, NULL, alphasort), -1);
    UNSERVED(readlinkat(3, "a", name, 1), -1);
    UNSERVED(fchmodat(3, "a", 0, 0), -1);
    UNSERVED(umask(0), (mode_t)-1);
    UNSERVED(execl("a", "a", NULL), -1);
    UNSERVED(getcwd(name, sizeof name), NULL);
    UNSERVED(system("a"), -1);
    UNSERVED(clock(), (clock_t)-1);
    UNSERVED(times(&(struct tms){0}), (clock_t)-1);

    fpos_t position;
    char text[] = "abc";
    FILE *memory = fmemopen(text, 3, "r");
    CHECK(memory && fgetc(memory) == 'a' && fgetpos(memory, &position) == 0 && fgetc(memory) == 'b');
    CHECK(fsetpos(memory, &position) == 0 && fgetc(memory) == 'b');
    OK(fclose(memory));
    CHECK(fgetpos(stdin, &position) != 0);
}
