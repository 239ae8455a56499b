#include <stdint.h>

int server_spin(uint64_t until);
/* Reads, dawdles and writes, under the server's own preemption lock. Gives the number of calls so far. */
int server_count(void);
int server_calls(void);
