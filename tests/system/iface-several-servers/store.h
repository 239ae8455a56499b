/* It has no include guard. */
struct pair {
    int first, second;
};

int store_mark(void);
int store_sum(struct pair pair);
int store_name(char *name, unsigned length);
