/* All of the code's bank past its image is zeros, so the slot can execute nothing that was not signed. */
#include "banks.h"
#include <arch_call.h>
#include <string.h>

#define SWAPPED_AT_A_TIME 256

/* Without caches, the return from the next exception is all the barrier that it takes. */
static void make_executable(const uint8_t *code, uint32_t bytes)
{
    if (!slotmgr_plan.has_caches)
        return;
    for (uint32_t offset = 0; offset < bytes; offset += CODE_SYNC_BYTES)
        system_call4(SLOT_CODE_SYNC, (uintptr_t)code + offset, 0, 0, 0);
    system_call4(SLOT_CODE_SYNC, 0, 0, 0, 0);
}

void banks_load_built_in(const struct slot_plan *slot)
{
    uint32_t bytes = slot->state->code_bytes = slot->built_in->bytes;
    memcpy(slot->code, slot->built_in->image, bytes);
    memset(slot->code + bytes, 0, slot->room - bytes);
    make_executable(slot->code, slot->room);
}

void banks_swap(const struct slot_plan *slot)
{
    struct slot *state = slot->state;
    uint8_t *spare = slot->spare + UPDATE_HEADER_BYTES;
    uint32_t incoming = state->spare_bytes,
             bytes = incoming > state->code_bytes ? incoming : state->code_bytes;
    memset(spare + incoming, 0, bytes - incoming);
    for (uint32_t offset = 0; offset < bytes; offset += SWAPPED_AT_A_TIME) {
        _Alignas(uint64_t) uint8_t piece[SWAPPED_AT_A_TIME];
        size_t count = bytes - offset < sizeof piece ? bytes - offset : sizeof piece;
        memcpy(piece, slot->code + offset, count);
        memcpy(slot->code + offset, spare + offset, count);
        memcpy(spare + offset, piece, count);
    }
    state->spare_bytes = state->code_bytes;
    state->code_bytes = incoming;
    make_executable(slot->code, bytes);
}
