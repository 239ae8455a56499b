/* Each served function writes to, or reads from, a stream whose callback uses the C library in turn. */
#include "streams.h"
#include <stdio-bufio.h>
#include <stdio.h>

#define WRITER(put) FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE)
#define APART       __attribute__((noipa))

static volatile int sink;

static int put_large(char byte, FILE *stream)
{
    volatile char bytes[1500];
    bytes[sink] = byte;
    return bytes[0];
}
static FILE large = WRITER(put_large);

int plain_fputc(int n) { return fputc(n, stdout); }
int plain_putchar(int n) { return putchar(n); }
int plain_fgetc(int n) { return fgetc(stdin); }
int plain_fflush(int n) { return fflush(stdout); }
int plain_ungetc(int n) { return ungetc(n, stdin); }
int plain_fwrite(int n) { return (int)fwrite("abc", 1, (size_t)n, &large); }

static int put_formatted(char byte, FILE *stream)
{
    char text[8];
    int value = 0;
    snprintf(text, sizeof text, "%02x", byte);
    return sscanf(text, "%x", &value) + value;
}
static FILE formatted = WRITER(put_formatted);
int formats(int n) { return fprintf(&formatted, "%d", n); }

static int put_copied(char byte, FILE *stream)
{
    for (int turn = 0; turn < sink; turn++)
        putchar(byte);
    printf("%d", byte);
    fwrite(&byte, 1, (size_t)sink, stderr);
    return fputc(byte, sink ? stdout : &large);
}
static FILE copied = WRITER(put_copied);
int copies(int n) { return fprintf(&copied, "%d", n); }

static int put_escaped(char byte, FILE *stream)
{
    switch (byte) {
    case '\a':
        return fputs("bell", stderr);
    case '\b':
        sink--;
        break;
    case '\t':
        return printf("%*s", sink, "");
    case '\n':
        putchar('\r');
        break;
    case '\v':
        sink *= 3;
        break;
    case '\r':
        return sink;
    }
    return putchar(byte);
}
static FILE escaped = WRITER(put_escaped);
int escapes(int n) { return fputc(n, &escaped); }

static int put_quietly(char byte, FILE *stream) { return sink = byte; }
static int get_echoed(FILE *stream)
{
    fputc(sink, stream);
    return fgetc(stdin);
}
static FILE echoing = FDEV_SETUP_STREAM(put_quietly, get_echoed, NULL, _FDEV_SETUP_RW);
int echoes(int n) { return fscanf(&echoing, "%d", &n); }

static ssize_t write_block(int descriptor, const void *bytes, size_t count)
{
    volatile char copy[1200];
    copy[sink] = 0;
    return printf("%d", copy[0]);
}
static char block[16];
static struct __file_bufio blocks =
    FDEV_SETUP_BUFIO(3, block, sizeof block, NULL, write_block, NULL, NULL, __SWR, 0);
int buffers(int n) { return fprintf(&blocks.xfile.cfile.file, "%d", n); }

static int put_again(char byte, FILE *stream) { return byte == '\n' ? fputc('\r', stream) + 1 : 0; }
static FILE again = WRITER(put_again);
int loops_by_argument(int n) { return fputc(n, &again); }

static FILE first, second;
static int put_first(char byte, FILE *stream) { return fprintf(&second, "%d", byte) + 1; }
static int put_second(char byte, FILE *stream) { return fputs("ab", &first) + 1; }
static FILE first = WRITER(put_first), second = WRITER(put_second);
int loops_in_a_pair(int n) { return fputc(n, &first); }

static FILE *volatile next;
static int put_next(char byte, FILE *stream) { return fputc(byte, next) + 1; }
static FILE chained = WRITER(put_next);
int loops_by_variable(int n) { return fputc(n, next = &chained); }

static FILE changed = WRITER(put_quietly);
static int put_changed(char byte, FILE *stream) { return fputc(byte, &changed) + 1; }
APART static void change(void) { changed.put = put_changed; }
int loops_once_changed(int n)
{
    change();
    return fputc(n, &changed);
}
