/* Handlers as people write them. A test picks each in turn, by defining its name as `handler`. */
#include <stddef.h>
#include <stdint.h>

#define HANDLER(name) int name(volatile uint32_t *device, struct state *state, volatile uint32_t *other)

struct state {
    uint32_t count, head, tail, previous;
    int32_t position;
    uint64_t total, last;
    uint8_t bytes[64];
    uint32_t words[10];
    int16_t samples[16];
    int8_t steps[16];
};

HANDLER(count_edges)
{
    device[3] = 1;
    state->count++;
    return 0;
}

HANDLER(wake_now_and_then)
{
    device[3] = 1;
    return ++state->count % 1000 == 0;
}

HANDLER(answer_a_pin)
{
    if (other)
        other[1] = device[0] & 1;
    device[3] = 1;
    return 0;
}

HANDLER(decode_quadrature)
{
    uint32_t pins = device[0] & 3;
    state->position += state->steps[(state->previous & 3) << 2 | pins];
    state->previous = pins;
    return state->position > 1000 || state->position < -1000;
}

HANDLER(decode_by_switch)
{
    uint32_t pins = device[0] & 3;
    switch ((state->previous << 2 | pins) & 15) {
    case 1:
    case 7:
    case 8:
    case 14:
        state->position++;
        break;
    case 2:
    case 4:
    case 11:
    case 13:
        state->position--;
        break;
    case 3:
    case 6:
    case 9:
    case 12:
        return 1;
    default:
        break;
    }
    state->previous = pins;
    return 0;
}

HANDLER(drain_a_fifo)
{
    uint32_t head = state->head;
    for (int i = 0; i < 16 && device[1] & 2; i++)
        state->bytes[head++ % sizeof state->bytes] = (uint8_t)device[0];
    state->head = head;
    return head - state->tail > 32;
}

HANDLER(fill_a_fifo)
{
    for (int i = 0; i < 8; i++) {
        uint32_t tail = state->tail;
        if (tail >= sizeof state->bytes || tail == state->head)
            return 1;
        device[0] = state->bytes[tail];
        state->tail = tail + 1;
    }
    return 0;
}

HANDLER(index_by_remainder)
{
    state->words[state->head++ % 10] = device[0];
    state->words[state->total % 10]++;
    return 0;
}

HANDLER(index_by_signed_comparison)
{
    int at = state->position;
    if (at < -8 || at > 7)
        return 1;
    state->samples[at + 8] = (int16_t)device[0];
    return 0;
}

HANDLER(index_from_one)
{
    uint32_t channel = device[0];
    if (channel >= 1 && channel <= 10)
        state->words[channel - 1]++;
    return 0;
}

HANDLER(index_by_a_byte)
{
    uint8_t at = (uint8_t)device[0];
    if (at < 10)
        state->words[at] = device[1];
    return 0;
}

HANDLER(index_by_size)
{
    size_t at = state->total;
    if (at < 16)
        state->samples[at]++;
    return 0;
}

HANDLER(clamp_an_index)
{
    uint32_t bin = device[0] / 100;
    state->words[bin < 9 ? bin : 9]++;
    return 0;
}

HANDLER(wrap_an_index)
{
    uint32_t at = state->head + 1;
    if (at >= 10)
        at = 0;
    state->words[at] = device[0];
    state->head = at;
    return 0;
}

HANDLER(average)
{
    int32_t sum = 0;
    state->samples[state->head++ & 15] = (int16_t)device[0];
    for (int i = 0; i < 16; i++)
        sum += state->samples[i];
    return sum / 16 > 100;
}

HANDLER(time_pulses)
{
    uint64_t now = (uint64_t)device[1] << 32 | device[0];
    state->total += (now - state->last) / 1000;
    state->last = now;
    return (uint32_t)state->total / (state->count + 1) > 50;
}

HANDLER(check_a_crc)
{
    uint16_t crc = (uint16_t)(state->previous ^ (device[0] & 0xff) << 8);
    for (int bit = 0; bit < 8; bit++)
        crc = crc & 0x8000 ? (uint16_t)(crc << 1 ^ 0x1021) : (uint16_t)(crc << 1);
    state->previous = crc;
    return __builtin_bswap16(crc) == 0x0f1d;
}

HANDLER(use_a_local_array)
{
    uint32_t seen[8];
    for (int i = 0; i < 8; i++)
        seen[i] = device[i];
    uint8_t pair[2] = {(uint8_t)device[0], (uint8_t)device[1]};
    return seen[state->head & 7] > pair[state->tail & 1];
}

HANDLER(spill_pointers)
{
    uint32_t seen[14];
    for (int i = 0; i < 14; i++)
        seen[i] = device[i];
    for (int i = 0; i < 14; i++)
        other[i] = seen[13 - i] + state->words[i % 10];
    return 0;
}

HANDLER(choose_a_device)
{
    volatile uint32_t *chosen = state->count++ & 1 ? device : other;
    chosen[2] = 1;
    return 0;
}

HANDLER(count_atomically)
{
    __sync_fetch_and_add(&state->total, 3);
    return __sync_val_compare_and_swap(&state->count, 0, device[0]) != 0;
}

static void note(struct state *state, uint32_t line)
{
    if (line < 10)
        state->words[line]++;
    else
        state->count++;
}

HANDLER(share_an_ending)
{
    uint32_t status = device[0];
    if (__builtin_expect(status & 1, 0)) {
        device[1] = 1;
        note(state, device[2]);
    }
    if (__builtin_expect(status & 2, 0)) {
        device[1] = 2;
        note(state, device[3]);
    }
    return 0;
}

HANDLER(serve_each_line)
{
    uint32_t pending = device[0];
    for (unsigned line = 0; line < 10; line++) {
        if (pending >> line & 1)
            state->words[line]++;
    }
    device[1] = pending;
    return 0;
}

HANDLER(sort_three)
{
    uint32_t seen[3] = {device[0], device[1], device[2]};
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 2 - pass; i++) {
            uint32_t first = seen[i];
            if (first > seen[i + 1]) {
                seen[i] = seen[i + 1];
                seen[i + 1] = first;
            }
        }
    }
    state->previous = seen[1];
    return 0;
}

HANDLER(copy_what_has_come)
{
    uint32_t count = device[1];
    for (uint32_t i = 0; i < 8; i++) {
        if (i < count)
            state->words[i] = device[0];
    }
    return 0;
}
