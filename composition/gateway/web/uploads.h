/* The files under /files/. */
struct exchange;

/* Removes what a crash has left of uploads. */
void uploads_tidy(void);
void uploads_list(struct exchange *exchange);
/* Stores the body. Gives NULL, or the status with which it has failed. */
const char *uploads_take(struct exchange *exchange, const char *name);
void uploads_serve(struct exchange *exchange, const char *name);
