#include "../check.h"
#include <stdio.h>
#include <unistd.h>

static char disk[2000];
static size_t place, end;

int open(const char *path, int flags, ...) { return 3; }

int close(int descriptor)
{
    place = 0;
    return 0;
}

ssize_t write(int descriptor, const void *from, size_t count)
{
    memcpy(disk + place, from, count);
    end = place += count;
    return (ssize_t)count;
}

ssize_t read(int descriptor, void *to, size_t count)
{
    count = count < end - place ? count : end - place;
    memcpy(to, disk + place, count);
    place += count;
    return (ssize_t)count;
}

off_t lseek(int descriptor, off_t offset, int whence) { return (off_t)(place = offset); }

int main(void)
{
    FILE *file = fopen("numbers", "w");
    CHECK(file && setvbuf(file, NULL, _IOFBF, 16) == 0);
    for (int i = 0; i < 300; i++)
        fprintf(file, "%d ", i);
    OK(fclose(file));

    int number, sum = 0;
    file = fopen("numbers", "r");
    while (fscanf(file, "%d", &number) == 1)
        sum += number;
    EQUAL(sum, 299 * 300 / 2);
    CHECK(fseek(file, 2, SEEK_SET) == 0 && fscanf(file, "%d", &number) == 1 && number == 1);
    CHECK(freopen("numbers", "r", file) == file);
    EQUAL(fgetc(file), '0');
    OK(fclose(file));
    return passed();
}
