int vault_open(int code);
int vault_spin(int microseconds);
int vault_crash(void);
