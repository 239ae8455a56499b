/* The console's backlog, against a list of whole lines. */
#include "property.h"
#include <console/backlog.h>
#include <string.h>

#define PRINTERS   5
#define LINE_BYTES 160
#define PREFIX     "> "

static struct printer printers[PRINTERS];
static char buffers[PRINTERS][PRINTER_BYTES];
static struct backlog backlog;

static struct model {
    char text[PRINTER_BYTES];
    size_t length;
    unsigned turn; /* among equals the lowest goes first */
} models[PRINTERS];
static struct model *mid_line;
static unsigned turns, refusals;

static void add_line(uint32_t who)
{
    struct model *model = &models[who];
    char line[LINE_BYTES] = PREFIX;
    size_t letters = below(LINE_BYTES - 4), length = letters + 4;
    for (size_t i = 0; i < letters; i++)
        line[2 + i] = (char)('a' + below(26));
    line[length - 2] = '\r';
    line[length - 1] = '\n';
    bool fits = model->length + length <= PRINTER_BYTES;
    CHECK(backlog_add(&backlog, &printers[who], PREFIX, line + 2, letters) == fits);
    refusals += !fits;
    if (!fits)
        return;
    if (model->length == 0)
        model->turn = ++turns;
    memcpy(model->text + model->length, line, length);
    model->length += length;
}

static struct model *most_urgent(void)
{
    int best = -1;
    for (int i = 0; i < PRINTERS; i++) {
        if (models[i].length > 0 &&
            (best < 0 || printers[i].priority > printers[best].priority ||
             (printers[i].priority == printers[best].priority && models[i].turn < models[best].turn)))
            best = i;
    }
    return best < 0 ? NULL : &models[best];
}

static bool take_byte(void)
{
    struct model *model = mid_line ? mid_line : most_urgent();
    CHECK(backlog_is_empty(&backlog) == !model);
    if (!model)
        return false;
    char byte = backlog_take(&backlog);
    CHECK(byte == model->text[0]);
    memmove(model->text, model->text + 1, --model->length);
    mid_line = byte == '\n' ? NULL : model;
    if (!mid_line)
        model->turn = ++turns;
    return true;
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < PRINTERS; i++) {
            uint16_t first = (uint16_t)below(PRINTER_BYTES);
            printers[i] = (struct printer){"", buffers[i], {0}, 1 + 31 * below(3), first, 0};
        }
        for (int step = 0; step < 400; step++) {
            add_line(below(PRINTERS));
            for (uint32_t bytes = below(round % 2 ? 60 : 200); bytes > 0; bytes--)
                take_byte();
        }
        while (take_byte()) {
        }
    }
    CHECK(refusals > 0);
}
