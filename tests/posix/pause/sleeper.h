/* Pauses three times for a millisecond. */
int sleeper_work(void);
