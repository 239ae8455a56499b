/* PUT /update/SLOT. */
struct exchange;

/* Installs what was confirmed before the boot. */
void updates_restore(void);
void updates_serve(struct exchange *exchange, const char *slot);
