/* The console's input.
 *
 * The reader's own thread takes bytes from the UART, and the receiver interrupts only while the reader waits,
 * and then once. So a flood costs nothing unless it is read. The interrupt may be the transmitter's too, and
 * goes to the sender, which therefore runs on the waiting reader's loan: at its priority, and on its budget.
 *
 * While lines wait the reader must not pay for them, nor depend on how urgent their sender is. It then lends
 * nothing, and looks at the UART again before the FIFO can fill. */
#include "../sanitise.h"
#include "../sender.h"
#include <console/input.h>

static uint32_t take_bytes(struct console_bytes *bytes, uint32_t most)
{
    uint32_t count = 0;
    while (count < most && count < sizeof bytes->each && uart_has_byte(uart()))
        bytes->each[count++] = uart_get(uart());
    return count;
}

/* With the lock held, which it lets go of for the wait. */
static int await_byte(uint64_t deadline)
{
    bool lends = backlog_is_empty(&backlog) && sender;
    patina_checkpoint_t checkpoint = {0};
    blockpoint_checkpoint(arrival, &checkpoint);
    reader_state = lends ? READER_LENDS : READER_POLLS;
    uart_interrupt_when_received(uart(), lends);
    if (uart_has_byte(uart()))
        return 0;
    unlock(&console_lock);
    uint64_t next_look = lends ? PATINA_FOREVER : clock_now() + RETRY_DELAY;
    int error = blockpoint_block(arrival, &checkpoint, lends ? sender : 0,
                                 next_look < deadline ? next_look : deadline);
    lock(&console_lock);
    return error == -ETIMEDOUT && next_look < deadline ? 0 : error;
}

int console_read(uint32_t most, uint64_t deadline, struct console_bytes *bytes)
{
    int result = most > 0 ? 0 : -EINVAL;
    lock(&console_lock);
    while (result == 0 && (result = (int)take_bytes(bytes, most)) == 0)
        result = await_byte(deadline);
    reader_state = READER_AWAY;
    uart_interrupt_when_received(uart(), false);
    if (result == -ECANCELED) { /* The thread is being killed. */
        prompt_hide(&prompt);
        fill_fifo();
    }
    unlock(&console_lock);
    return result;
}

int console_show_prompt(const struct text *text, uint32_t cursor)
{
    if (text->length > sizeof text->bytes || cursor > text->length)
        return -EINVAL;
    /* In two parts, since cleaning can shorten the one before the cursor. This is the stub's copy. */
    char *bytes = (char *)text->bytes;
    size_t before = sanitise(bytes, bytes, cursor);
    size_t length = before + sanitise(bytes + before, bytes + cursor, text->length - cursor);
    lock(&console_lock);
    prompting_thread = own_thread_id();
    prompt_show(&prompt, readers_printer()->prefix, bytes, length, before);
    fill_fifo();
    unlock(&console_lock);
    return 0;
}

int console_hide_prompt(void)
{
    lock(&console_lock);
    prompt_hide(&prompt);
    fill_fifo();
    unlock(&console_lock);
    return 0;
}
