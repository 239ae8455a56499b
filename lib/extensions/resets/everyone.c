#include <stubs/procmgr/resets.h>

int patina_runtime_reboot(void) { return procmgr_reboot(); }
int patina_system_last_reset(patina_reset_t *reset) { return procmgr_last_reset(reset); }
