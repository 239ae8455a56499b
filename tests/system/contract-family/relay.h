int relay_greet(void);
