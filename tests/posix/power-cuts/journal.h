#include <patina.h>

/* The programs and erases so far. */
int journal_length(void);
/* Ends the recording, and makes the device what a power cut after `length` of those would have left. Of the
 * next one it leaves nothing, the first half or the second. Lengths only grow. */
int journal_cut(unsigned length, unsigned tear);
/* Returns a sum of all the device's bytes. */
int journal_damage(uint32_t offset, uint32_t size);
