long long store_mark(int extra);
int odd_one(void);
