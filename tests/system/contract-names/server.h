#define PAGE_SIZE       256
#define REGISTER_STATUS 0x04

enum grant { ACCESS_READ, ACCESS_WRITE, INTERRUPT_MASK };

struct results {
    int bytes;
};

int lock(enum grant grant, struct results *results);
int console_print(const char *text);
