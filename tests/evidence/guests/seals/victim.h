#include <patina.h>

/* Calls every manager, with a secret in each register that a call keeps. */
int victim_work(void);
uint32_t victim_address(uint32_t place);
uint32_t victim_window(void);
/* A bit for each place whose secret has changed, and one for a second patina_init(). */
int victim_changes(void);
/* Each takes something from a manager, and writes to it. */
int victim_use_region(void);
int victim_use_channel(void);
int victim_spawn(void);
/* Faults at a secret address. It returns the secret if it is made to go on one instruction earlier. */
int victim_trip(void);
