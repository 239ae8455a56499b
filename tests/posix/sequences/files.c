#include "sequence.h"
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLOTS = 5, STEPS = 400, PATH_BYTES = 300 };

static int slots[SLOTS];
static char top[16];
static unsigned char bytes[6000];
static const int sizes[] = {0, 1, 7, 100, 511, 512, 600, 2048, 2049, 6000};

/* It never leaves `top`, above which the two systems differ. */
static const char *some_path(char *path)
{
    static const char *const names[] = {"a", "a", "b", "b", "c d"};
    static const char *const odd[] = {"/.", "/..", "/", "//a", "/../b", "/./a"};
    int length = sprintf(path, "%s/%s", top, ONE_OF(names));
    for (int depth = 0; depth < 2 && pick(3) == 0; depth++)
        length += sprintf(&path[length], "/%s", ONE_OF(names));
    if (pick(8) == 0)
        strcpy(&path[length], ONE_OF(odd));
    printf(" %s", path);
    return path;
}

static long size_or_kind(int result, const struct stat *status)
{
    return result < 0 ? result : S_ISDIR(status->st_mode) ? 999999 : (long)status->st_size;
}

/* The order of the names is not specified. */
static long list(const char *path)
{
    DIR *directory = opendir(path);
    long sum = 0;
    for (struct dirent *entry; directory && (entry = readdir(directory));)
        sum += 1000 + entry->d_name[0] + (long)strlen(entry->d_name);
    return directory && closedir(directory) == 0 ? sum : -1;
}

static long open_into(int *slot, const char *path)
{
    static const int modes[] = {O_RDONLY, O_WRONLY, O_RDWR, O_RDWR, O_RDWR};
    static const int extras[] = {
        0, 0, O_CREAT, O_CREAT, O_CREAT | O_EXCL, O_CREAT | O_TRUNC, O_CREAT | O_APPEND, O_DIRECTORY};
    unsigned mode = pick(5), extra = pick(8);
    printf(" %u %u", mode, extra);
    int opened = open(path, modes[mode] | extras[extra], 0666);
    if (opened >= 0) {
        close(*slot);
        *slot = opened;
    }
    return opened < 0 ? -1 : 0;
}

static long use_path(unsigned call, int *slot)
{
    char path[PATH_BYTES], other[PATH_BYTES];
    struct stat status;
    some_path(path);
    switch (call) {
    case 0:
        return size_or_kind(stat(path, &status), &status);
    case 1:
        return mkdir(path, 0777);
    case 2:
        return rmdir(path);
    case 3:
        return unlink(path);
    case 4:
    case 5:
        return rename(path, some_path(other));
    case 6:
        return list(path);
    default:
        return open_into(slot, path);
    }
}

static long use_descriptor(unsigned call, int *slot)
{
    struct stat status;
    size_t size = (size_t)ONE_OF(sizes);
    off_t offset = ONE_OF(sizes);
    bool is_directory = fstat(*slot, &status) == 0 && S_ISDIR(status.st_mode);
    printf(" %d %ld", (int)size, (long)offset);
    fill(bytes, size);
    switch (call) {
    case 0:
    case 1:
        return digest(bytes, read(*slot, bytes, size));
    case 2:
        return digest(bytes, pread(*slot, bytes, size, offset));
    case 3:
        return pwrite(*slot, bytes, size, offset);
    case 4:
        return is_directory ? 0 : lseek(*slot, offset - 100, (int)pick(3));
    case 5:
        return ftruncate(*slot, offset);
    case 6:
        return fsync(*slot);
    case 7:
        return size_or_kind(fstat(*slot, &status), &status);
    case 8: {
        int result = close(*slot);
        *slot = -1;
        return result;
    }
    default:
        return write(*slot, bytes, size);
    }
}

/* It removes names while it lists them. */
static void remove_tree(char *path) // NOLINT(misc-no-recursion)
{
    size_t length = strlen(path);
    DIR *directory = opendir(path);
    for (struct dirent *entry; directory && (entry = readdir(directory));) {
        if (entry->d_name[0] != '.') {
            strcat(strcat(path, "/"), entry->d_name);
            remove_tree(path);
            path[length] = '\0';
        }
    }
    if (directory)
        closedir(directory);
    if (remove(path) < 0)
        printf("cannot remove %s\n", path);
}

int main(void)
{
    for (uint32_t seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
        state = seed;
        sprintf(top, "%u", (unsigned)seed);
        mkdir(top, 0777);
        memset(slots, -1, sizeof slots);
        for (int step = 0; step < STEPS; step++) {
            unsigned slot = pick(SLOTS), call = pick(12), takes_path = pick(2);
            printf("%s.%d %s %u %u", top, step, takes_path ? "path" : "descriptor", call, slot);
            outcome(takes_path ? use_path(call, &slots[slot]) : use_descriptor(call, &slots[slot]));
        }
        for (int slot = 0; slot < SLOTS; slot++)
            close(slots[slot]);
        remove_tree(strcpy((char[PATH_BYTES]){0}, top));
    }
    return 0;
}
