#include "server.h"

int puts(const char *line);

int main(void)
{
    int names = console_print("ab") == 'b' && chanmgr_send(4) == 5 && name_find(200) == 200 && close(0.5);
    int symbols = labelled(3) == -3 && in_core_registers(2, 0.5f) == 2.5f;
    puts(names && symbols && by_value((struct marshal){5, 1}, 0.25f) == 4.25f ? "passed" : "FAILED");
    return 0;
}
