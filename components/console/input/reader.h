/* The input's state, and its part in sending. sender.h includes this, and input.c has the idea. */
#ifndef CONSOLE_READER_H
#define CONSOLE_READER_H

#include "plan.h"
#include "prompt.h"

/* Guarded by the console's lock. */
static struct prompt prompt = PROMPT_BLANK;
static uint32_t prompting_thread;
static enum { READER_AWAY, READER_LENDS, READER_POLLS } reader_state;
static patina_blockpoint_t arrival;

static inline const struct printer *readers_printer(void)
{
    return console_plan.printers[console_input_plan.reader];
}

static inline bool has_output(void) { return !backlog_is_empty(&backlog) || !prompt_is_drawn(&prompt); }
static inline char take_output(void) { return prompt_take(&prompt, &backlog); }

/* With nothing to send, the sender is as low as can be, so that it runs on the reader's loan. */
static inline uint32_t priority_of_output(bool more)
{
    uint32_t of_lines = backlog_is_empty(&backlog) ? PATINA_PRIORITY_MIN : backlog.printers.top;
    bool is_prompt_next = more && backlog_is_empty(&backlog);
    return is_prompt_next ? readers_printer()->priority : of_lines;
}

static inline void input_start(void)
{
    require(patina_blockpoint_create(&arrival) == 0);
    uart_start_receiving(uart());
    prompt.sent = 0; /* An erasure tells the host that the UART listens, even if nothing is ever printed. */
}

/* The thread has finished the line that it showed, or else the system reports the reader's end. */
static inline void input_sees_line(const struct printer *printer)
{
    bool is_report = caller_domain() != console_input_plan.reader;
    if (printer == readers_printer() && (is_report || own_thread_id() == prompting_thread))
        prompt_hide(&prompt);
}

static inline void input_end(void) { prompt_hide(&prompt); }

/* The reader is woken to take its bytes, or to take its loan back before others' lines are sent on it. */
static inline void input_serve(void)
{
    uart_interrupt_when_received(uart(), false);
    if (reader_state == READER_AWAY)
        return;
    if (reader_state == READER_LENDS && backlog_is_empty(&backlog))
        uart_interrupt_when_received(uart(), true);
    if (uart_has_byte(uart()) || (reader_state == READER_LENDS && !backlog_is_empty(&backlog))) {
        uart_interrupt_when_received(uart(), false);
        reader_state = READER_AWAY;
        patina_blockpoint_wake_all(&arrival);
    }
}

#endif
