#include "../posix.h"
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static unsigned char out[20000], back[30000];

int main(void)
{
    for (size_t i = 0; i < sizeof out; i++)
        out[i] = i * 7 + i / 256;
    FAILS(open("none", O_RDONLY), ENOENT);
    CHECK(mkdir("logs", 0777) == 0);
    FAILS(mkdir("logs", 0777), EEXIST);

    int file = open("logs/new", O_RDWR | O_CREAT | O_EXCL, 0666);
    CHECK(file >= 3 && write(file, out, sizeof out) == sizeof out && fsync(file) == 0);
    CHECK(lseek(file, 0, SEEK_SET) == 0 && read(file, back, sizeof back) == sizeof out);
    CHECK(memcmp(out, back, sizeof out) == 0 && read(file, back, 1) == 0);
    CHECK(ftruncate(file, 3) == 0 && close(file) == 0);
    FAILS(close(file), EBADF);

    FILE *text = fopen("logs/day 1.txt", "w");
    CHECK(text && fputs("old", text) >= 0 && fclose(text) == 0);
    CHECK(rename("logs/new", "logs/day 1.txt") == 0);
    CHECK((text = fopen("logs/day 1.txt", "a")) && fprintf(text, "%d %.1f\n", 42, 2.5) == 7 &&
          fclose(text) == 0);
    int whole;
    float part;
    CHECK((text = fopen("logs/day 1.txt", "r")) && fseek(text, 3, SEEK_SET) == 0);
    CHECK(fscanf(text, "%d %f", &whole, &part) == 2 && whole == 42 && part == 2.5f && fclose(text) == 0);

    struct stat status;
    CHECK(stat("logs/day 1.txt", &status) == 0 && status.st_size == 10 && S_ISREG(status.st_mode));
    DIR *folder = opendir("logs");
    int names = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        names += entry->d_name[0] != '.';
    CHECK(names == 1 && closedir(folder) == 0);
    FAILS(rmdir("logs"), ENOTEMPTY);
    CHECK(unlink("logs/day 1.txt") == 0 && rmdir("logs") == 0);
    puts("passed");
    return 0;
}
