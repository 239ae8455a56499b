#include "vault.h"

int vault_count(void) { return 1; }
int vault_audit(void) { return 2; }
int vault_open(void) { return 3; }
