#include <stdio.h>
#include <string.h>
#include <uart.h>

#define PATIENCE PATINA_MS(60 * 1000)

static void say(const char *text) { uart_write(text, strlen(text), PATINA_FOREVER); }

/* Terminals end a line with CR, LF or both, so empty lines are skipped. Long ones come in pieces. */
static int read_line(char *line, size_t capacity)
{
    size_t length = 0;
    while (length < capacity - 1) {
        int result = uart_read(&line[length], 1, patina_time_current() + PATIENCE);
        if (result < 0)
            return result;
        if (line[length] != '\r' && line[length] != '\n')
            length++;
        else if (length > 0)
            break;
    }
    line[length] = '\0';
    return 0;
}

int main(void)
{
    char line[128];
    unsigned count = 0;
    int error;

    say("Type a line, or \"quit\".\r\n");
    while ((error = read_line(line, sizeof line)) == 0 && strcmp(line, "quit") != 0) {
        say("echo: ");
        say(line);
        say("\r\n");
        count++;
    }
    uart_drain(PATINA_FOREVER);
    if (error == -ETIMEDOUT)
        puts("nothing came for a minute; under `patina run`, the keyboard needs --realtime");
    printf("lines echoed: %u\n", count);
    return error == 0 || error == -ETIMEDOUT ? 0 : 1;
}
