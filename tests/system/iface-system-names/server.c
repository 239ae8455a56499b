#include "server.h"

int console_print(const char *text) { return text[1]; }
int chanmgr_send(uint32_t word) { return (int)word + 1; }
int name_find(bool flag) { return flag; }
int close(double how_near) { return how_near < 1; }
int labelled(int value) { return -value; }
__attribute__((pcs("aapcs"))) float in_core_registers(int whole, float part) { return (float)whole + part; }
__attribute__((pcs("aapcs"))) float by_value(struct marshal pair, float more)
{
    return pair.x - pair.y + more;
}
