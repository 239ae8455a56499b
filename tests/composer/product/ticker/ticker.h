/* Starts the timer, and waits for that many of its interrupts. */
int ticker_wait(unsigned ticks);
