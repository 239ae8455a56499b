/* For a component without the rights. lib/extensions/ has the real ones. */
#include <base/compiler.h>
#include <patina.h>

WEAK int patina_inspect_component(unsigned, patina_component_info_t *) { return -EPERM; }
WEAK int patina_inspect_thread(unsigned, unsigned, patina_thread_info_t *) { return -EPERM; }
WEAK int patina_inspect_fault(unsigned, unsigned, patina_fault_info_t *) { return -EPERM; }
WEAK int patina_component_restart(const char *) { return -EPERM; }
