int server_restarts(void);
int server_spin(void);
/* Computes for this long, not counting the time for which it is preempted. */
int server_work(int microseconds);
/* With the mutex held, computes and then sleeps. */
int server_lock(int work_microseconds, int sleep_microseconds);
int server_keep_trying(void);
int server_keep_out(int microseconds);
int server_hang_at_next_end(void);
int server_quit(int status);
