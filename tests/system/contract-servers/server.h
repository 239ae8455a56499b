#include <stdint.h>

enum wait { SLEEP, SEMAPHORE, EVENT, RECEIVE, SEND, JOIN, MUTEX, WAITS };

int server_wait(enum wait kind);
/* What the last wait gave, or 1 if none has ended since the last question. */
int server_outcome(void);
int server_lock(void);
int server_unlock(void);
/* How many runs of this client have ended. */
int server_endings(uint32_t client);
int server_crash(void);
