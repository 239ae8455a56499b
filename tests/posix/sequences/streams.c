/* As C asks, a stream is moved between reading and writing. */
#include "sequence.h"
#include <string.h>

enum { STEPS = 300 };
enum direction { NEITHER, READING, WRITING };

static FILE *stream;
static enum direction direction;
static bool can_write;
static unsigned char bytes[1300];
static const int sizes[] = {1, 2, 5, 40, 511, 512, 1200};

static long reopen(void)
{
    static const char *const modes[] = {"r", "r+", "r+b", "w", "w+", "a", "a+"};
    const char *mode = ONE_OF(modes);
    if (stream && fclose(stream) != 0)
        return -1;
    printf(" %s", mode);
    stream = fopen("stream", mode);
    direction = NEITHER;
    can_write = strcmp(mode, "r") != 0;
    return stream ? ftell(stream) : -1;
}

static void turn(enum direction wanted)
{
    if (direction != NEITHER && direction != wanted)
        fseek(stream, 0, SEEK_CUR);
    direction = wanted;
}

static long read_some(unsigned call, int size)
{
    int number = 0;
    turn(READING);
    clearerr(stream);
    switch (call) {
    case 0:
        return digest(bytes, (long)fread(bytes, 1, size, stream));
    case 1:
        if (size == 40) {
            static char *line;
            static size_t room;
            ssize_t length = getline(&line, &room, stream);
            return length < 0 ? 0 : digest((unsigned char *)line, length + 1);
        }
        return fgets((char *)bytes, size + 1, stream) ? digest(bytes, (long)strlen((char *)bytes)) : 0;
    case 2:
        number = getc(stream);
        return number == EOF ? 0 : ungetc(number, stream) + 1;
    case 3:
        size = fscanf(stream, "%3d", &number);
        clearerr(stream); /* glibc looks one character further. */
        return size + 1 + 10 * number;
    default:
        return getc(stream) + 1;
    }
}

static long write_some(unsigned call, int size)
{
    if (!can_write)
        return 0;
    turn(WRITING);
    for (int i = 0; i < size; i++)
        bytes[i] = "0123456789 x\n"[pick(13)];
    bytes[size] = '\0';
    return call == 0   ? (long)fwrite(bytes, 1, size, stream)
           : call == 1 ? fputs((char *)bytes, stream) >= 0
                       : fprintf(stream, "%d\n", size);
}

static long step(unsigned call)
{
    int size = ONE_OF(sizes);
    printf(" %d", size);
    if (!stream || call == 0)
        return reopen();
    if (call < 6) {
        long found = read_some(call - 1, size);
        return 2 * found + !!feof(stream);
    }
    if (call < 9)
        return write_some(call - 6, size);
    if (call < 11)
        return ftell(stream);
    if (call == 11)
        return direction == WRITING ? fflush(stream) : 0;
    if (fseek(stream, size - 40, (int)pick(3)) < 0)
        return -1;
    direction = NEITHER;
    return ftell(stream);
}

int main(void)
{
    for (uint32_t seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
        state = seed;
        for (int count = 0; count < STEPS; count++) {
            unsigned call = pick(14);
            printf("%u.%d call %u", (unsigned)seed, count, call);
            outcome(step(call));
        }
        if (stream)
            fclose(stream);
        stream = NULL;
        remove("stream");
    }
    return 0;
}
