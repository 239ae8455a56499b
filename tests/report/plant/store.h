int store_put(int value);
int store_erase(void);
