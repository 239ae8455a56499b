/* Regions. A domain's memory map can hold more than the MPU can, so five of its regions are a cache of
 * that map, filled by the fault that a miss raises. Stacks never miss: the CPU could not report it. */
#include "formed.h"
#include "registers.h"
#include <string.h>

enum {
    BASE_SELECTS_REGION = 1 << 4,

    REGION_ENABLED = 1,
    REGION_NEVER_EXECUTES = 1 << 28,
    /* The kernel may always write, so that no region of the last domain is in its way. */
    REGION_READ = 2 << 24,
    REGION_WRITE = 3 << 24,
    REGION_FLASH = 6 << 24 | 1 << 17,
    REGION_RAM = REGION_NEVER_EXECUTES | 3 << 16,
    /* Strongly ordered: a bus error then comes at its instruction, and not later in another domain. */
    REGION_DEVICE = REGION_NEVER_EXECUTES,

    SUBREGION_BITS = 3,
    LEAST_REGION_BITS = 8, /* that has subregions */
    STACK_REGION = DOMAIN_REGIONS,
    STACK_ALIGNMENT = 8,
};

static uint32_t discarded_words[2];

#define UNUSED_REGION(number) [number] = {BASE_SELECTS_REGION | (number), 0}
static const struct protection nothing = {
    .thread_words = discarded_words,
    .regions = {UNUSED_REGION(0), UNUSED_REGION(1), UNUSED_REGION(2), UNUSED_REGION(3), UNUSED_REGION(4),
                UNUSED_REGION(5), UNUSED_REGION(6)},
};

struct space space_empty(void) { return (struct space){(struct protection *)&nothing}; }
const struct memory_map *space_map_of(struct space space) { return space.protection->map; }

static struct region region_at(uintptr_t address, uint32_t bits, uint32_t subregions, uint32_t attributes)
{
    return (struct region){(address & -(1u << bits)) | BASE_SELECTS_REGION,
                           attributes | (~subregions & 0xFF) << 8 | (bits - 1) << 1 | REGION_ENABLED};
}

/* The largest region that holds the address and nothing outside `*range`, which shrinks to it. */
static struct region region_within(struct range *range, uintptr_t address, uint32_t attributes)
{
    uint32_t bits = 32 - (uint32_t)__builtin_clz((range->start ^ (range->end - 1)) | 1);
    for (;; bits -= SUBREGION_BITS) {
        bits = bits < LEAST_REGION_BITS ? LEAST_REGION_BITS : bits;
        uint32_t unit = bits - SUBREGION_BITS;
        uintptr_t base = address & -(1u << bits);
        uint32_t first = range->start > base ? ((range->start - base - 1) >> unit) + 1 : 0;
        uint32_t end = (range->end - base) >> bits ? 8 : (range->end - base) >> unit;
        struct range covered = {base + (first << unit), base + (end << unit)};
        if (within(covered, address) || bits == LEAST_REGION_BITS) {
            *range = covered;
            return region_at(base, bits, (1u << end) - (1u << first), attributes);
        }
    }
}

static void set_region(struct protection *protection, uint32_t number, struct region region)
{
    protection->regions[number] = (struct region){region.base | number, region.attributes};
}

void space_init(struct space space, const struct memory_map *map)
{
    struct protection *protection = space.protection;
    struct range code = map->code, data = map->data;
    protection->map = map;
    memcpy(protection->regions, nothing.regions, sizeof nothing.regions);
    protection->thread_words = (uint32_t *)data.start;
    set_region(protection, 0, region_within(&code, code.start, REGION_FLASH));
    set_region(protection, 1, region_within(&data, data.start, REGION_RAM | REGION_WRITE));
}

static uint32_t next_spare_region(struct protection *protection)
{
    uint32_t next = protection->last_filled + 1, first = protection->map->first_spare_region;
    return protection->last_filled = next >= first && next < DOMAIN_REGIONS ? next : first;
}

/* A page is a subregion. Pages that are only readable and writable ones get a region each. */
static bool load_pages(struct protection *protection, const uint8_t *group, uintptr_t address, bool write)
{
    uint32_t page = 1u << address / PAGE_SIZE % PAGES_IN_GROUP, writable = group[1] & page;
    if (!(group[write] & page))
        return false;
    set_region(protection, next_spare_region(protection),
               region_at(address, __builtin_ctz(PAGES_IN_GROUP * PAGE_SIZE),
                         writable ? group[1] : group[0] & ~group[1],
                         REGION_RAM | (writable ? REGION_WRITE : REGION_READ)));
    return true;
}

bool space_load(struct space space, uintptr_t address, bool write)
{
    struct protection *protection = space.protection;
    const uint8_t *group = map_page_group(protection->map, address);
    if (group)
        return load_pages(protection, group, address, write);

    const struct area *area = map_find(protection->map, address);
    if (!area || (write && !(area->access & ACCESS_WRITE)))
        return false;
    uint32_t attributes = (area->kind == AREA_DEVICE ? REGION_DEVICE : REGION_RAM) |
                          (area->access & ACCESS_WRITE ? REGION_WRITE : REGION_READ);
    struct range range = area->range;
    set_region(protection, area->region ? area->region : next_spare_region(protection),
               region_within(&range, address, attributes));
    return true;
}

void space_forget(struct space space, uintptr_t address)
{
    for (uint32_t number = FIRST_FREE_REGION; number < DOMAIN_REGIONS; number++) {
        struct region *region = &space.protection->regions[number];
        uint32_t bits = (region->attributes >> 1 & 0x1F) + 1, subregion;
        if (!region->attributes || (address ^ region->base) >> bits != 0)
            continue;
        subregion = address >> (bits - SUBREGION_BITS) & 7;
        if (!(region->attributes >> 8 >> subregion & 1))
            region->attributes = 0;
    }
}

/* A return address has the Thumb bit, which tells it from most pointers to constants. */
bool space_has_code_at(struct space space, uintptr_t address)
{
    return (address & 1) && within(space.protection->map->code, address);
}

bool frame_place_stack(struct frame *frame, struct range stack, uintptr_t pointer)
{
    if (stack.start + EXCEPTION_FRAME_BYTES > pointer || pointer >= stack.end ||
        pointer % STACK_ALIGNMENT != 0)
        return false;
    struct range covered = stack;
    struct region region = region_within(&covered, stack.start, REGION_RAM | REGION_WRITE);
    if (covered.start != stack.start || covered.end != stack.end)
        return false;
    frame->stack_region = (struct region){region.base | STACK_REGION, region.attributes};
    frame->stack = frame->sp = pointer;
    frame->bottom = stack.start;
    frame->room = pointer - EXCEPTION_FRAME_BYTES - stack.start;
    return true;
}

bool frame_set_stack(struct frame *frame, uintptr_t pointer, uintptr_t bottom)
{
    return frame_place_stack(frame, map_stack(space_map_of(frame->domain->own_space), pointer, bottom),
                             pointer);
}

int64_t scheduler_read(uintptr_t address)
{
    bool is_its_own =
        address % sizeof(int64_t) == 0 && within(space_map_of(scheduler.domain->own_space)->data, address);
    return is_its_own ? *(const int64_t *)address : 0;
}

/* Only from the frame's own stack. */
size_t frame_read(const struct frame *frame, uintptr_t address, uint32_t *to)
{
    if (!within((struct range){frame->bottom, frame->stack}, address))
        return 0;
    size_t count = (frame->stack - address) / sizeof *to;
    count = count < FAULT_SCAN_WORDS ? count : FAULT_SCAN_WORDS;
    memcpy(to, (const void *)address, count * sizeof *to);
    return count;
}

/* frame_place_stack() has seen that it lies in the frame's own stack. */
struct thread_header frame_read_header(const struct frame *frame, bool holds_back)
{
    struct thread_header *header = (struct thread_header *)frame->stack;
    if (holds_back)
        header->holds_back = true;
    return *header;
}
