#include <patina.h>

#define THE_END PATINA_MS(200)

int server_ping(void);
