#include "editor.h"
#include "keys.h"
#include <package.h>
#include <stdio.h>
#include <string.h>

#define PROMPT_BYTES (sizeof OPTION_PROMPT - 1)

struct edit {
    char row[PROMPT_BYTES + SHELL_LINE_BYTES + 1]; /* the prompt, and then `text` */
    char *text;
    size_t cursor;
    bool has_overflowed;
    unsigned age; /* of the line that was recalled; 0 for a new one */
};

/* By age. The first is the new line, while an older one is shown. */
static char history[1 + OPTION_HISTORY][SHELL_LINE_BYTES + 1];

static void copy_line(char *to, const char *from) { memmove(to, from, strlen(from) + 1); }

static void remember(const char *line)
{
    if (line[strspn(line, " ")] == '\0' || strcmp(line, history[1]) == 0)
        return;
    for (unsigned age = OPTION_HISTORY; age > 1; age--)
        copy_line(history[age], history[age - 1]);
    copy_line(history[1], line);
}

static void recall(struct edit *edit, unsigned age)
{
    if (age > OPTION_HISTORY || (age > 0 && history[age][0] == '\0') || edit->has_overflowed)
        return;
    if (edit->age == 0)
        copy_line(history[0], edit->text);
    copy_line(edit->text, history[age]);
    edit->cursor = strlen(edit->text);
    edit->age = age;
}

static bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

static size_t character_before(const struct edit *edit)
{
    size_t at = edit->cursor;
    while (at > 0 && continues_character(edit->text[--at])) {
    }
    return at;
}

static size_t character_after(const struct edit *edit)
{
    size_t at = edit->cursor;
    while (edit->text[at] && continues_character(edit->text[++at])) {
    }
    return at;
}

static size_t word_before(const struct edit *edit)
{
    size_t at = edit->cursor;
    while (at > 0 && edit->text[at - 1] == ' ')
        at--;
    while (at > 0 && edit->text[at - 1] != ' ')
        at--;
    return at;
}

static void erase(struct edit *edit, size_t from, size_t to)
{
    copy_line(edit->text + from, edit->text + to);
    edit->cursor = from;
    edit->has_overflowed &= edit->text[0] != '\0';
}

static void insert(struct edit *edit, char byte)
{
    if (strlen(edit->text) == SHELL_LINE_BYTES) {
        edit->has_overflowed = true;
        return;
    }
    copy_line(edit->text + edit->cursor + 1, edit->text + edit->cursor);
    edit->text[edit->cursor++] = byte;
}

static void apply(struct edit *edit, enum key key)
{
    switch (key) {
    case KEY_LEFT:
        edit->cursor = character_before(edit);
        break;
    case KEY_RIGHT:
        edit->cursor = character_after(edit);
        break;
    case KEY_HOME:
        edit->cursor = 0;
        break;
    case KEY_END:
        edit->cursor = strlen(edit->text);
        break;
    case KEY_BACKSPACE:
        erase(edit, character_before(edit), edit->cursor);
        break;
    case KEY_DELETE:
        erase(edit, edit->cursor, character_after(edit));
        break;
    case KEY_ERASE_WORD:
        erase(edit, word_before(edit), edit->cursor);
        break;
    case KEY_ERASE_TO_START:
        erase(edit, 0, edit->cursor);
        break;
    case KEY_ERASE_TO_END:
        erase(edit, edit->cursor, strlen(edit->text));
        break;
    case KEY_CANCEL:
        erase(edit, 0, strlen(edit->text));
        edit->age = 0;
        break;
    case KEY_UP:
        recall(edit, edit->age + 1);
        break;
    case KEY_DOWN:
        if (edit->age > 0)
            recall(edit, edit->age - 1);
        break;
    default:
        if (key < KEY_NONE)
            insert(edit, (char)key);
    }
}

/* The row is drawn only when there is nothing left to read, so a flood is not echoed. */
static int next_byte(const struct edit *edit)
{
    uint8_t byte;
    int count = patina_io_read(&byte, 1, 0);
    if (count == -ETIMEDOUT) {
        patina_io_prompt(edit->row, PROMPT_BYTES + edit->cursor);
        count = patina_io_read(&byte, 1, PATINA_FOREVER);
    }
    return count < 0 ? count : byte;
}

int shell_read_line(char *line)
{
    static struct key_decoder decoder;
    struct edit edit = {.row = OPTION_PROMPT};
    edit.text = edit.row + PROMPT_BYTES;
    for (enum key key = KEY_NONE; key != KEY_ENTER; apply(&edit, key)) {
        int byte = next_byte(&edit);
        if (byte < 0)
            return byte;
        key = shell_decode_key(&decoder, (uint8_t)byte);
    }
    printf("%s\n", edit.row);
    if (edit.has_overflowed)
        return -E2BIG;
    remember(edit.text);
    copy_line(line, edit.text);
    return 0;
}
