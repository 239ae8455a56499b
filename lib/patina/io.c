/* Each thread gathers its own line, so that lines stay whole without a lock. */
#include <runtime/runtime.h>
#include <stdarg.h>
#include <stdio.h>
#include <stubs/console.h>
#include <text/text.h>

#define FOLD_AT 120

static _Thread_local struct text line;
static _Thread_local bool after_return;

static void send_line(void)
{
    console_print(&line);
    line.length = 0;
}

static void flush_line(void)
{
    if (line.length > 0)
        send_line();
}

static void append(char byte)
{
    bool continues_character = (byte & 0xC0) == 0x80;
    if (line.length >= (continues_character ? CONSOLE_LINE_BYTES : FOLD_AT))
        send_line();
    line.bytes[line.length++] = byte;
}

static int put_byte(char byte, FILE *)
{
    hooks.flush_line = flush_line;
    /* "\r\n" is one line end. Any other "\r" goes to the console, which replaces it. */
    if (after_return && byte != '\n')
        append('\r');
    after_return = byte == '\r';
    if (byte == '\n')
        send_line();
    else if (byte != '\r')
        append(byte);
    return (unsigned char)byte;
}

static int get_nothing(FILE *) { return _FDEV_EOF; }

/* fflush() does nothing: it would have to end the line, which the caller may mean to go on with. */
static FILE console_stream = FDEV_SETUP_STREAM(put_byte, get_nothing, NULL, _FDEV_SETUP_RW);

__attribute__((weak)) FILE *const stdin = &console_stream;
__attribute__((weak)) FILE *const stdout = &console_stream;
__attribute__((weak)) FILE *const stderr = &console_stream;

int patina_io_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(&console_stream, format, arguments);
    va_end(arguments);
    return length;
}
