/* The unfinished line, which stays in the terminal's last row. It is erased before any finished line is sent,
 * and drawn again after it, so neither runs into the other. It begins with its component's name like any
 * line, and is narrow enough never to wrap. The caller has the lock. */
#ifndef CONSOLE_PROMPT_H
#define CONSOLE_PROMPT_H

#include "../backlog.h"
#include <text/text.h>

/* Host tools drop whatever a line has before this. */
#define PROMPT_ERASE "\r\033[K"
#define ERASE_BYTES  (sizeof PROMPT_ERASE - 1)
/* No character has more columns than bytes. */
#define ROW_BYTES 79

struct prompt {
    /* An erasure, and the row. If the cursor is not at the end: a return, and the row up to there. */
    char bytes[ERASE_BYTES + ROW_BYTES + 1 + ROW_BYTES];
    uint8_t length, sent; /* The row is blank exactly if the erasure, and nothing more, has been sent. */
};

#define PROMPT_BLANK                                                                                         \
    {                                                                                                        \
        PROMPT_ERASE, ERASE_BYTES, ERASE_BYTES                                                               \
    }

/* What has been sent need not be again, for as long as it is unchanged. So typing sends only the new byte. */
static inline void prompt_add(struct prompt *prompt, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        char byte = bytes[i] == '\t' ? ' ' : bytes[i];
        if (prompt->length < prompt->sent && prompt->bytes[prompt->length] != byte)
            prompt->sent = 0;
        prompt->bytes[prompt->length++] = byte;
    }
}

static inline void prompt_complete(struct prompt *prompt)
{
    if (prompt->sent > prompt->length)
        prompt->sent = 0;
}

static inline void prompt_hide(struct prompt *prompt)
{
    prompt->length = ERASE_BYTES;
    prompt_complete(prompt);
}

/* `text` has been sanitised. If it is too long, the row has the part with the cursor. */
static inline void prompt_show(struct prompt *prompt, const char *prefix, const char *text, size_t length,
                               size_t cursor)
{
    size_t prefix_length = length_of(prefix), room = ROW_BYTES - prefix_length;
    size_t start = cursor > room ? cursor - room : 0;
    while (start < cursor && is_continuation(text[start]))
        start++;
    size_t end = length - start > room ? start + room : length;
    while (end > cursor && end < length && is_continuation(text[end]))
        end--;

    prompt->length = ERASE_BYTES;
    prompt_add(prompt, prefix, prefix_length);
    prompt_add(prompt, text + start, end - start);
    if (cursor < end) {
        prompt_add(prompt, "\r", 1);
        prompt_add(prompt, prefix, prefix_length);
        prompt_add(prompt, text + start, cursor - start);
    }
    prompt_complete(prompt);
}

static inline bool prompt_is_drawn(const struct prompt *prompt) { return prompt->sent == prompt->length; }

/* The next byte for the terminal. The backlog is not empty, or the prompt is not drawn. */
static inline char prompt_take(struct prompt *prompt, struct backlog *backlog)
{
    if (!backlog_is_empty(backlog)) {
        if (prompt->sent == ERASE_BYTES)
            return backlog_take(backlog);
        if (prompt->sent > ERASE_BYTES)
            prompt->sent = 0;
    }
    return prompt->bytes[prompt->sent++];
}

#endif
