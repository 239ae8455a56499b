#include <patina.h>

struct summary {
    int edition, calls, orders, padding[5];
};

int store_summary(PATINA_OUT struct summary *summary);
int store_confirm(void);
int store_crash(void);
int store_wide(int a, int b, int c, int d, int e, int f);
