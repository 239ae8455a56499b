int parent_greet(void);
int parent_greetings(void);
int parent_crash(void);
