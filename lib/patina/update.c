/* For a component that is no slot, and may update none. lib/extensions/ has the real ones. */
#include <base/compiler.h>
#include <patina.h>

WEAK int patina_update_begin(const char *, size_t) { return -EPERM; }
WEAK int patina_update_write(const void *, size_t) { return -EPERM; }
WEAK int patina_update_commit(void) { return -EPERM; }
WEAK int patina_update_abort(void) { return -EPERM; }
WEAK int patina_update_status(const char *, patina_slot_t *) { return -EPERM; }
WEAK int patina_update_confirm(void) { return 0; }
