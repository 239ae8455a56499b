#include "server.h"
#include <patina.h>

int main(void) { return patina_process_arg() < WAITS ? server_wait(patina_process_arg()) : 0; }
