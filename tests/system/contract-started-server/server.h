int server_count(void);
int server_sleep(void);
int server_crash(void);
