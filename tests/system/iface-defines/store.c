#include "store.h"
int store_first(struct entry *entry)
{
    *entry = (struct entry){"one", 123};
    return 0;
}
