/* Static functions with the same names as those of app.c. */
__attribute__((noipa)) static int walk(int n)
{
    volatile char bytes[400];
    bytes[0] = 0;
    return n > 1 ? walk(n - 1) + bytes[0] : 0;
}
int other_walk(int n) { return walk(n); }

static int handler(int n)
{
    volatile char bytes[700];
    bytes[0] = 0;
    return bytes[0];
}
int (*other_handler(void))(int) { return handler; }

int never_linked(void) { return 1; }
