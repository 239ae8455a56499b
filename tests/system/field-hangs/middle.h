int middle_restarts(void);
int middle_spin_beyond(void);
int middle_poll_beyond(void);
