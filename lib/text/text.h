/* Builds a line for the console, in parts that have no C library. */
#ifndef TEXT_H
#define TEXT_H

#include <base/compiler.h>
#include <console/line.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The last line of every run. Host tools take the status from it. */
#define TEXT_SYSTEM_ENDED "patina: system ended with status "
/* They also know these: the lines around a reboot, and the one before each thread of a hung component. */
#define TEXT_REBOOTING     "patina: rebooting"
#define TEXT_REBOOTED      "patina: reboot "
#define TEXT_THREAD_STANDS "patina:   thread "

/* Of a character in UTF-8. */
static inline bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/* A text may lie in a call buffer, where the server can change it. */
static inline size_t text_length(const struct text *text)
{
    size_t length = READ_ONCE(text->length);
    return length < sizeof text->bytes ? length : sizeof text->bytes;
}

/* What does not fit is left out. */
static inline void text_add_byte(struct text *text, char byte)
{
    uint8_t length = READ_ONCE(text->length);
    if (length < sizeof text->bytes) {
        text->bytes[length] = byte;
        text->length = (uint8_t)(length + 1);
    }
}

static inline void text_add(struct text *text, const char *string)
{
    while (*string)
        text_add_byte(text, *string++);
}

static inline void text_add_hex(struct text *text, uint32_t value)
{
    text_add(text, "0x");
    for (int shift = 28; shift >= 0; shift -= 4)
        text_add_byte(text, "0123456789abcdef"[value >> shift & 0xF]);
}

static inline void text_add_decimal(struct text *text, int value)
{
    char digits[10];
    size_t count = 0;
    uint32_t rest = value < 0 ? -(uint32_t)value : (uint32_t)value;
    do {
        digits[count++] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0)
        text_add_byte(text, '-');
    while (count > 0)
        text_add_byte(text, digits[--count]);
}

static inline void text_add_unsigned(struct text *text, uint32_t value)
{
    if (value >= 10)
        text_add_decimal(text, (int)(value / 10));
    text_add_byte(text, (char)('0' + value % 10));
}

#endif
