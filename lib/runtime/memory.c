/* The two routines that the compiler expects. The kernel and the managers have no C library, and
 * picolibc's, built for size, move a byte at a time. */
#include <stdint.h>
#include <string.h>

/* Any larger, and the compiler copies one by calling memcpy. */
typedef struct __attribute__((may_alias)) {
    uint32_t words[4];
} block_t;

typedef struct __attribute__((packed, may_alias)) {
    uint32_t value;
} loose_word_t;

__attribute__((weak, used)) void *memcpy(void *restrict destination, const void *restrict source, size_t bytes)
{
    uint8_t *to = destination;
    const uint8_t *from = source;
    if (bytes >= sizeof(block_t) && ((uintptr_t)to | (uintptr_t)from) % sizeof(uint32_t) == 0) {
        for (; bytes >= sizeof(block_t); bytes -= sizeof(block_t), to += sizeof(block_t), from += sizeof(block_t))
            *(block_t *)to = *(const block_t *)from;
    }
    for (; bytes >= sizeof(uint32_t); bytes -= sizeof(uint32_t), to += sizeof(uint32_t), from += sizeof(uint32_t))
        *(loose_word_t *)to = *(const loose_word_t *)from;
    while (bytes-- > 0)
        *to++ = *from++;
    return destination;
}

__attribute__((weak, used)) void *memset(void *destination, int value, size_t bytes)
{
    uint8_t *to = destination;
    uint32_t word = (uint8_t)value * 0x01010101u;
    for (; bytes > 0 && (uintptr_t)to % sizeof word != 0; bytes--)
        *to++ = (uint8_t)value;
    for (; bytes >= sizeof(block_t); bytes -= sizeof(block_t), to += sizeof(block_t))
        *(block_t *)to = (block_t){{word, word, word, word}};
    for (; bytes >= sizeof word; bytes -= sizeof word, to += sizeof word)
        ((loose_word_t *)to)->value = word;
    while (bytes-- > 0)
        *to++ = (uint8_t)value;
    return destination;
}
