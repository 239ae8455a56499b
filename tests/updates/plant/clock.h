int clock_ticks(void);
int clock_set(int ticks);
