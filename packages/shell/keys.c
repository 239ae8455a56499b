#include "keys.h"

#define CONTROL(letter) ((letter)&0x1F)
#define ESCAPE          0x1B
#define DELETE          0x7F
/* No key sends more, so noise cannot keep the decoder in a sequence. */
#define MOST_PARAMETER_BYTES 8

/* No single byte recalls a line or ends the shell, or noise would. */
static enum key plain_key(uint8_t byte)
{
    switch (byte) {
    case '\r':
    case '\n':
        return KEY_ENTER;
    case '\t':
        return (enum key)' ';
    case '\b':
    case DELETE:
        return KEY_BACKSPACE;
    case CONTROL('A'):
        return KEY_HOME;
    case CONTROL('B'):
        return KEY_LEFT;
    case CONTROL('C'):
        return KEY_CANCEL;
    case CONTROL('D'):
        return KEY_DELETE;
    case CONTROL('E'):
        return KEY_END;
    case CONTROL('F'):
        return KEY_RIGHT;
    case CONTROL('K'):
        return KEY_ERASE_TO_END;
    case CONTROL('U'):
        return KEY_ERASE_TO_START;
    case CONTROL('W'):
        return KEY_ERASE_WORD;
    default:
        return byte < ' ' ? KEY_NONE : (enum key)byte;
    }
}

static enum key numbered_key(uint8_t digit)
{
    if (digit == '1' || digit == '7')
        return KEY_HOME;
    if (digit == '4' || digit == '8')
        return KEY_END;
    return digit == '3' ? KEY_DELETE : KEY_NONE;
}

static enum key sequence_key(const struct key_decoder *decoder, uint8_t last)
{
    switch (last) {
    case 'A':
        return KEY_UP;
    case 'B':
        return KEY_DOWN;
    case 'C':
        return KEY_RIGHT;
    case 'D':
        return KEY_LEFT;
    case 'H':
        return KEY_HOME;
    case 'F':
        return KEY_END;
    case '~':
        return decoder->length == 1 ? numbered_key(decoder->first) : KEY_NONE;
    default:
        return KEY_NONE;
    }
}

enum key shell_decode_key(struct key_decoder *decoder, uint8_t byte)
{
    const struct key_decoder before = *decoder;
    *decoder = (struct key_decoder){KEYS_PLAIN, 0, 0};
    if (before.state == KEYS_AFTER_RETURN && byte == '\n')
        return KEY_NONE;
    if (before.state == KEYS_AFTER_ESCAPE && (byte == '[' || byte == 'O')) {
        decoder->state = KEYS_IN_SEQUENCE;
        return KEY_NONE;
    }
    if (before.state == KEYS_IN_SEQUENCE && byte >= '@' && byte <= '~')
        return sequence_key(&before, byte);
    if (before.state == KEYS_IN_SEQUENCE && byte >= ' ' && byte < '@' &&
        before.length < MOST_PARAMETER_BYTES) {
        *decoder =
            (struct key_decoder){KEYS_IN_SEQUENCE, before.length + 1, before.length ? before.first : byte};
        return KEY_NONE;
    }
    if (byte == ESCAPE)
        decoder->state = KEYS_AFTER_ESCAPE;
    else if (byte == '\r')
        decoder->state = KEYS_AFTER_RETURN;
    return plain_key(byte);
}
