#include "table.h"
#include <stdlib.h>
int table_get(int index)
{
    if (index < 0)
        abort();
    return index;
}
