/* The caller keeps the bus after the call. */
int bus_acquire(void);
