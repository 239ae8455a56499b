/* What `patina trace` records. The composer reads the numbers of this file.
 *
 * A traced kernel records its own entries; kernel/trace/ has that code, and no other build links it.
 * The scheduler and the fault handler add what the kernel cannot know, with TRACE(). */
#ifndef KERNEL_TRACE_H
#define KERNEL_TRACE_H

/* Why the kernel was entered. */
#define TRACE_CALL      0
#define TRACE_RETURN    1
#define TRACE_INTERRUPT 2
#define TRACE_EXCEPTION 3

/* Notes, and their two words. */
#define TRACE_START 4  /* (thread, priority) */
#define TRACE_BLOCK 5  /* (thread, 0) */
#define TRACE_WAKE  6  /* (thread, 0) */
#define TRACE_END   7  /* (thread, status) */
#define TRACE_TAKE  8  /* (interrupt, 0) */
#define TRACE_FAULT 9  /* (domain, address) */
#define TRACE_HANG  10 /* (domain, 0) */

/* After an interrupt on a line with a handler: (line, enum handler_taking). */
#define TRACE_HANDLER 11

/* Past the end of every capability table, so the call itself does nothing. */
#define SLOT_TRACE 0x7FFFFFFF

#ifdef PATINA_TRACE
#define TRACE(note, first, second) ((void)system_call4(SLOT_TRACE, note, first, (uint32_t)(second), 0))
#else
#define TRACE(note, first, second) ((void)0)
#endif

#endif
