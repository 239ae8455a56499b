#include "relay.h"
#include "../check.h"
#include "parent.h"

int relay_greet(void) { return parent_greet(); }

/* The parent cannot come back before this client has gone. */
void patina_client_ended(patina_component_t client) { EQUAL(parent_greetings(), -ECONNRESET); }
