/* Each of the three ways to pass arguments. They give the number of the client's secrets on view,
 * and leave the server's own in every register. */
int inspect(void);
int inspect_two(int a, int b);
int inspect_five(int a, int b, int c, int d, int e);
int inspect_and_fault(void);
