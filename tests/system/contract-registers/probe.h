#include <stdint.h>

#define CLIENT_SECRET 0xC11E5EC7u
#define SERVER_SECRET 0x5E55EC7Eu
#define ROUNDING_MODE (3u << 22)

struct registers {
    uint32_t core[13], fpscr;
    uint32_t floating[64];
};

/* Fills r1-r12 and the FPU with the secret, calls the function, and records what it left. */
int call_with_secret(int (*function)(void), uint32_t secret, struct registers *after);
void record_registers(struct registers *now);
/* Breaks the calling convention: every register but sp and lr ends up with the secret. */
int spill_secret(uint32_t secret);

/* Apart, or its caller could have the secret ready in a register. */
static __attribute__((noipa, unused)) int count_of(const struct registers *registers, uint32_t secret)
{
    int count = 0;
    for (int i = 0; i < 13; i++)
        count += registers->core[i] == secret;
    for (int i = 0; i < 64; i++)
        count += registers->floating[i] == secret;
    return count;
}
