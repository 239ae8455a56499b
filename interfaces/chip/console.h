/* Every chip's console runs at this rate, with 8 data bits, no parity and one stop bit. */
#ifndef CHIP_CONSOLE_H
#define CHIP_CONSOLE_H

#define CONSOLE_BAUD 115200

#endif
