int started_serve(void);
