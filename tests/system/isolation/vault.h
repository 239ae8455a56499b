int vault_count(void);
int vault_audit(void);
int vault_open(void);
