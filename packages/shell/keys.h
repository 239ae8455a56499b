/* From a terminal's bytes to keys. */
#ifndef SHELL_KEYS_H
#define SHELL_KEYS_H

#include <stdbool.h>
#include <stdint.h>

/* Below these, a key is a byte of text. */
enum key {
    KEY_NONE = 0x100,
    KEY_ENTER,
    KEY_BACKSPACE,
    KEY_DELETE,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_ERASE_WORD,
    KEY_ERASE_TO_START,
    KEY_ERASE_TO_END,
    KEY_CANCEL,
};

struct key_decoder {
    enum { KEYS_PLAIN, KEYS_AFTER_RETURN, KEYS_AFTER_ESCAPE, KEYS_IN_SEQUENCE } state;
    uint8_t length, first; /* of a sequence's parameters */
};

enum key shell_decode_key(struct key_decoder *decoder, uint8_t byte);

#endif
