/* The console's prompt on a UART that takes a byte now and then, against a terminal's row. */
#include "property.h"
#include <console/input/prompt.h>
#include <string.h>

#define PREFIX "[sh] "
#define LINE   "[other] whole"

static char buffer[PRINTER_BYTES];
static struct printer printer = {.bytes = buffer, .priority = 1};
static struct backlog backlog;
static struct prompt prompt = PROMPT_BLANK;

static char row[ROW_BYTES + 1];
static size_t column, in_escape;
static unsigned lines_added, lines_seen;

static void show(char byte)
{
    if (in_escape > 0 || byte == '\033') {
        CHECK(byte == "\033[K"[in_escape]);
        in_escape = (in_escape + 1) % 3;
        if (in_escape == 0)
            memset(row + column, 0, sizeof row - column);
    } else if (byte == '\r') {
        column = 0;
    } else if (byte == '\n') {
        CHECK(strcmp(row, LINE) == 0);
        memset(row, 0, sizeof row);
        lines_seen++;
    } else {
        CHECK(column < ROW_BYTES);
        row[column++] = byte;
    }
}

static void send(uint32_t most)
{
    while (most-- > 0 && !(backlog_is_empty(&backlog) && prompt_is_drawn(&prompt)))
        show(prompt_take(&prompt, &backlog));
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    char text[127];
    memset(text, 'a', sizeof text);
    size_t length = 0, cursor = 0, room = ROW_BYTES - strlen(PREFIX);
    bool is_shown = false;
    for (int round = 0; round < 50000; round++) {
        if (one_in(4)) {
            lines_added += backlog_add(&backlog, &printer, "", LINE, strlen(LINE));
        } else if ((is_shown = !one_in(10))) {
            length = one_in(3) || length == sizeof text ? below(sizeof text + 1) : length + 1;
            cursor = one_in(2) ? length : below(length + 1);
            text[below(sizeof text)] = (char)('a' + below(26));
            prompt_show(&prompt, PREFIX, text, length, cursor);
        } else {
            prompt_hide(&prompt);
        }
        send(one_in(2) ? below(6) : below(120));
        if (!one_in(5))
            continue;

        send(UINT32_MAX);
        size_t start = cursor > room ? cursor - room : 0,
               shown = length - start < room ? length - start : room;
        char wanted[sizeof row] = "";
        if (is_shown)
            (void)snprintf(wanted, sizeof wanted, PREFIX "%.*s", (int)shown, text + start);
        CHECK(strcmp(row, wanted) == 0 && lines_seen == lines_added);
        CHECK(column == (is_shown ? strlen(PREFIX) + cursor - start : 0));
    }
    return 0;
}
