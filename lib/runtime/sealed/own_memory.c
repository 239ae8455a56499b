/* A sealed component's pages and stacks. Its whole quota is its own from boot, and it maps what it uses. */
#include <component/sealed_plan.h>
#include <kernel/seal.h>
#include <rows/rows.h>
#include <runtime/runtime.h>

static const struct sealed_runtime_plan *const seal = &patina_runtime_sealed_plan;

/* Guarded by the C library's lock, so that no thread is killed halfway. */
static uint32_t pages_used;

/* The composer gives pages only to a component in which it finds this name. */
__attribute__((used)) const char patina_calls_own_pages = 0;

static uint32_t lowest_page(void) { return seal->pages.start / PATINA_PAGE_SIZE; }
static uint8_t *use_of(uint32_t frame) { return &seal->uses[frame - lowest_page()]; }
static uint32_t *length_at(uint32_t frame) { return &seal->lengths[frame - lowest_page()]; }

static void set_pages(uintptr_t start, uintptr_t end, uint32_t access)
{
    for (uintptr_t page = start; page < end; page += PATINA_PAGE_SIZE)
        system_call4(SLOT_SEAL, SEAL_SET_PAGE, page, access, 0);
}

void seal_begin(void) { set_pages(seal->pages.start, seal->pages.end, 0); }

enum purpose { FOR_PAGES, FOR_STACK, FOR_HEAP };

static int take_pages(uint32_t count, enum purpose purpose)
{
    struct span own = seal->pages;
    if (count > seal->quota - pages_used)
        return -ENOMEM;
    uint32_t first = purpose == FOR_HEAP
                         ? extend_heap(own.start, own.end, count)
                         : take_row(own.start, own.end, count, purpose == FOR_STACK ? seal->guard_pages : 0);
    if (!first)
        return -ENOSPC;
    pages_used += count;
    if (purpose != FOR_HEAP)
        *length_at(first) = count;
    return (int)first;
}

static int allocate_pages(uint32_t count, enum purpose purpose, uint32_t *address)
{
    KEEP_WITH_CODE(patina_calls_own_pages);
    libc_lock();
    int first = take_pages(count, purpose);
    libc_unlock();
    if (first < 0)
        return first;
    *address = (uint32_t)first * PATINA_PAGE_SIZE;
    set_pages(*address, *address + count * PATINA_PAGE_SIZE, ACCESS_WRITE);
    memset((void *)*address, 0, count * PATINA_PAGE_SIZE);
    return 0;
}

int own_pages_left(void)
{
    KEEP_WITH_CODE(patina_calls_own_pages);
    return (int)(seal->quota - READ_ONCE(pages_used));
}

int own_alloc_pages(uint32_t pages, uint32_t *address)
{
    return pages > 0 ? allocate_pages(pages, FOR_PAGES, address) : -EINVAL;
}

int own_alloc_stack(uint32_t pages, struct capmgr_mapping *stack)
{
    pages = pages_of_one_region(pages);
    stack->bytes = pages * PATINA_PAGE_SIZE;
    return pages > 0 ? allocate_pages(pages, FOR_STACK, &stack->address) : -EINVAL;
}

int own_heap_grow(uint32_t pages, uint32_t *start)
{
    *start = seal->pages.start;
    return allocate_pages(pages, FOR_HEAP, &(uint32_t){0});
}

int own_free_pages(uint32_t address)
{
    uint32_t first = address / PATINA_PAGE_SIZE;
    if (address % PATINA_PAGE_SIZE != 0 || address < seal->pages.start || address >= seal->pages.end)
        return -EINVAL;
    libc_lock();
    uint32_t count = *length_at(first);
    if (count > 0) {
        *length_at(first) = 0;
        set_pages(address, address + count * PATINA_PAGE_SIZE, 0);
        give_row_back(first, count, lowest_page());
        pages_used -= count;
    }
    libc_unlock();
    return count > 0 ? 0 : -EINVAL;
}

int give_stack(uint32_t thread, uintptr_t pointer, uintptr_t bottom)
{
    uint32_t place = (thread & patina_runtime_thread_mask) - patina_runtime_plan.first_thread;
    return system_call4(SLOT_SEAL, SEAL_SET_STACK, place, pointer, bottom).status;
}

bool is_shared(uintptr_t address, uint64_t bytes)
{
    for (const struct span *span = seal->shared.each; span < seal->shared.each + seal->shared.count; span++) {
        if (address >= span->start && address < span->end && bytes <= span->end - address)
            return true;
    }
    return false;
}
