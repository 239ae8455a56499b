#ifndef CONSOLE_LINE_H
#define CONSOLE_LINE_H

#include <stdint.h>

struct text {
    _Alignas(4) char bytes[127];
    uint8_t length;
};

#endif
