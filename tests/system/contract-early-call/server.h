int count_inits(void);
