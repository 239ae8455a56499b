/* Gives the caller's next number, or -EPERM if that would be past its limit. */
int counter_next(void);
