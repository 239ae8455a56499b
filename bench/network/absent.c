/* The script needs a client to give rights to. */
#include <patina.h>

int patina_init(void) { return 0; }
