typedef unsigned char bool;
typedef unsigned uint32_t;
enum { EINVAL = 1, SLOT_RETURN = 9 };
#define status_ 1
#define in_     2

struct marshal {
    float x, y;
};

int console_print(const char *text);
int chanmgr_send(uint32_t word);
int name_find(bool flag);
int close(double how_near);
int labelled(int value) __asm__("another_symbol");
__attribute__((pcs("aapcs"))) float in_core_registers(int whole, float part);
__attribute__((pcs("aapcs"))) float by_value(struct marshal pair, float more) __asm__("third_symbol");
