#include "toolshed.h"
#include <patina.h>

int main(void)
{
    if (toolshed_return(0) == -EPERM)
        patina_io_print("tool 0 is not mine to return\n");
    int tool = toolshed_borrow();
    if (tool < 0)
        return 1;
    patina_io_print("borrowed tool %d\n", tool);
    return toolshed_return((unsigned)tool);
}
