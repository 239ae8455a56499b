#include <runtime/runtime.h>
#include <stdarg.h>
#include <stdio.h>
#include <stubs/console.h>
#include <text/text.h>

#define MICROSECONDS_PER_SECOND 1000000u
#define CUT_MARK                "..."

/* Since the component's last line that was not. */
static uint32_t dropped_lines;

static void add_time(struct text *entry)
{
    uint64_t microseconds = clock_now() / 1000;
    uint32_t fraction = (uint32_t)(microseconds % MICROSECONDS_PER_SECOND);
    text_add_decimal(entry, (int)(microseconds / MICROSECONDS_PER_SECOND));
    text_add_byte(entry, '.');
    for (uint32_t place = MICROSECONDS_PER_SECOND / 10; place > 0; place /= 10)
        text_add_byte(entry, (char)('0' + fraction / place % 10));
}

static void add_message(struct text *entry, const char *format, va_list arguments)
{
    size_t start = entry->length, room = CONSOLE_LINE_BYTES - start;
    int wanted = vsnprintf(entry->bytes + start, room + 2, format, arguments);
    size_t length = wanted < 0 ? 0 : (size_t)wanted;
    if (length > 0 && length <= room + 1 && entry->bytes[start + length - 1] == '\n')
        length -= length > 1 && entry->bytes[start + length - 2] == '\r' ? 2 : 1;
    if (length <= room) {
        entry->length += (uint8_t)length;
        return;
    }
    entry->length = CONSOLE_LINE_BYTES - (sizeof CUT_MARK - 1);
    while (entry->length > start && is_continuation(entry->bytes[entry->length]))
        entry->length--;
    text_add(entry, CUT_MARK);
}

void patina_log(patina_log_level_t level, const char *format, ...)
{
    static const char names[][sizeof " warning: "] = {" error: ", " warning: ", " info: ", " debug: "};
    if (level > patina_runtime_log_level)
        return;
    struct text entry = {0};
    add_time(&entry);
    text_add(&entry, names[level]);

    /* Taken, and given back if this line is dropped too, so that each drop is told once. */
    uint32_t dropped = __atomic_exchange_n(&dropped_lines, 0, __ATOMIC_RELAXED);
    if (dropped > 0) {
        text_add_byte(&entry, '(');
        text_add_decimal(&entry, dropped < INT32_MAX ? (int)dropped : INT32_MAX);
        text_add(&entry, dropped == 1 ? " line dropped) " : " lines dropped) ");
    }

    va_list arguments;
    va_start(arguments, format);
    add_message(&entry, format, arguments);
    va_end(arguments);
    entry.length |= CONSOLE_NEVER_WAIT;
    if (console_print(&entry) < 0)
        __atomic_add_fetch(&dropped_lines, dropped + 1, __ATOMIC_RELAXED);
}
