/* The files under /files/. */
struct exchange;

/* Removes what a crash has left of uploads. */
void uploads_tidy(void);
void uploads_list(struct exchange *exchange);
void uploads_serve(struct exchange *exchange, const char *name);
