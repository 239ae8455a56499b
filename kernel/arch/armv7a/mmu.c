/* Address spaces, in the short-descriptor format. The kernel's entries are global, the same in every
 * space, and never change after boot. A component's are 4 KiB pages tagged with its ASID.
 *
 * A resident manager's pages are global too, in whole MiBs that belong to an ARM domain of its own. DACR
 * opens the kernel's ARM domain and one other, and only ever as "client", so permissions always apply. */
#include "mmu.h"
#include "building.h"
#include "handlers/handler.h"
#include "late_abort.h"
#include "registers.h"
#include <errno.h>
#include <string.h>

enum {
    ROOT_TABLE = 0x1,
    ROOT_TYPE = 0x3,
    ROOT_DOMAIN_SHIFT = 5,
    ROOT_DOMAIN = 0xF << ROOT_DOMAIN_SHIFT,
    SECTION_KERNEL = 0x2 | 1 << 4 | 1 << 10, /* never executes; privileged read and write */
    SECTION_RAM = 1 << 16 | 1 << 12 | 0xC,   /* shareable, write-back, write-allocate */
    SECTION_DEVICE = 0x4,

    PAGE_NEVER_EXECUTES = 0x1,
    PAGE_PRESENT = 0x2,
    PAGE_KERNEL = PAGE_PRESENT | 1 << 4,
    PAGE_USER = PAGE_PRESENT | 3 << 4,
    PAGE_NOT_GLOBAL = 1 << 11,
    PAGE_READ_ONLY = 1 << 9,
    PAGE_RAM = 1 << 10 | 1 << 6 | 0xC,
    PAGE_UNCACHED = 1 << 10 | 1 << 6,
    PAGE_DEVICE = 0x4,

    WALK_CACHED = 0x6A, /* table walks see the memory as SECTION_RAM does */
    CACHE_LINE = 32,
};

enum { KERNEL_ARM_DOMAIN, COMMON_ARM_DOMAIN, FIRST_RESIDENT_ARM_DOMAIN };

extern char code_start[], text_end[], rodata_end[];

static _Alignas(SPACE_ROOT_BYTES) uint32_t kernel_root[SPACE_ROOT_BYTES / sizeof(uint32_t)];
static _Alignas(SPACE_TABLE_BYTES) uint32_t kernel_pages[SPACE_TABLE_BYTES / sizeof(uint32_t)];
static uint32_t *roots[DOMAIN_LIMIT] = {[ANY_ASID] = kernel_root}; /* by ASID */
static struct frame *unread;

static uint32_t access_to(uint32_t arm_domain) { return 1u << 2 * KERNEL_ARM_DOMAIN | 1u << 2 * arm_domain; }
static uint32_t arm_domain_of(struct space space) { return (31 - (uint32_t)__builtin_clz(space.access)) / 2; }

void mmu_clean(const void *start, size_t bytes)
{
    data_barrier(); /* erratum 764369 */
    for (uintptr_t line = (uintptr_t)start & -CACHE_LINE; line < (uintptr_t)start + bytes; line += CACHE_LINE)
        WRITE_REGISTER(DCCMVAC, line);
    data_barrier();
}

static void map_kernel_section(uintptr_t address, uint32_t type)
{
    kernel_root[address / SPACE_TABLE_SPAN] = (address & -SPACE_TABLE_SPAN) | SECTION_KERNEL | type;
}

void mmu_map_kernel_device(uintptr_t address) { map_kernel_section(address, SECTION_DEVICE); }

static void map_for_handlers(const struct handlers_plan *plan)
{
    for (uint32_t offset = 0; offset < plan->code_bytes; offset += PAGE_SIZE)
        kernel_pages[((const char *)plan->code + offset - code_start) / PAGE_SIZE] &=
            ~(uint32_t)PAGE_NEVER_EXECUTES;
    for (const struct handler_window *each = plan->windows; each < plan->windows + plan->window_count; each++)
        kernel_root[each->address / SPACE_TABLE_SPAN] =
            each->physical | SECTION_KERNEL | (each->is_device ? SECTION_DEVICE : SECTION_RAM);
}

void mmu_init(void)
{
    for (size_t i = 0; i < sizeof kernel_pages / sizeof *kernel_pages; i++) {
        uintptr_t page = (uintptr_t)code_start + i * PAGE_SIZE;
        kernel_pages[i] = page | PAGE_KERNEL | PAGE_RAM |
                          (page < (uintptr_t)rodata_end ? PAGE_READ_ONLY : 0) |
                          (page < (uintptr_t)text_end ? 0 : PAGE_NEVER_EXECUTES);
    }
    kernel_root[(uintptr_t)code_start / SPACE_TABLE_SPAN] = (uintptr_t)kernel_pages | ROOT_TABLE;
    for (uintptr_t at = kernel_plan.memory.untyped.start; at < kernel_plan.memory.untyped.end;
         at += SPACE_TABLE_SPAN)
        map_kernel_section(at, SECTION_RAM);
    if (HAS_HANDLERS)
        map_for_handlers(&kernel_handlers_plan);

    WRITE_REGISTER(TTBCR, 0);
    WRITE_REGISTER(DACR, space_empty().access);
    WRITE_REGISTER(CONTEXTIDR, space_empty().asid);
    WRITE_REGISTER(TTBR0, space_empty().table);
    data_barrier();
    instruction_barrier();
    WRITE_REGISTER(SCTLR,
                   SCTLR_RESET | SCTLR_MMU | SCTLR_DATA_CACHE | SCTLR_PREDICTION | SCTLR_INSTRUCTION_CACHE);
    data_barrier();
    instruction_barrier();
}

struct space space_empty(void)
{
    uint32_t table = (uintptr_t)kernel_root | WALK_CACHED;
    return (struct space){access_to(KERNEL_ARM_DOMAIN), table, ANY_ASID, table, &unread};
}

/* The ASID is the domain's number. None is reused, so none needs flushing. */
struct space space_create(void *root, uint32_t number, bool drives, struct frame **spare)
{
    roots[number] = memcpy(root, kernel_root, SPACE_ROOT_BYTES);
    mmu_clean(root, SPACE_ROOT_BYTES);
    return (struct space){access_to(COMMON_ARM_DOMAIN), space_empty().table, number,
                          (uintptr_t)root | WALK_CACHED, drives ? &last_driver : spare};
}

bool space_create_resident(struct space *space)
{
    static uint32_t count;
    if (count == RESIDENT_LIMIT)
        return false;
    *space = space_empty();
    space->access = access_to(FIRST_RESIDENT_ARM_DOMAIN + count++);
    return true;
}

static uint32_t *root_entry(uint32_t asid, uintptr_t address)
{
    return &roots[asid][address / SPACE_TABLE_SPAN];
}

static uint32_t table_tag(struct space space)
{
    return arm_domain_of(space) << ROOT_DOMAIN_SHIFT | ROOT_TABLE;
}

/* Null unless the table is the space's own. */
static uint32_t *page_entry(struct space space, uintptr_t address)
{
    uint32_t entry = *root_entry(space.asid, address);
    if ((entry & (ROOT_DOMAIN | ROOT_TYPE)) != table_tag(space))
        return NULL;
    return (uint32_t *)(entry & -SPACE_TABLE_BYTES) + address % SPACE_TABLE_SPAN / PAGE_SIZE;
}

bool space_has_table(struct space space, uintptr_t address) { return page_entry(space, address); }

static bool is_seen_in(struct space space, uint32_t asid)
{
    return roots[asid] && (space.asid == ANY_ASID || space.asid == asid);
}

bool space_add_table(struct space space, uintptr_t address, void *table)
{
    for (uint32_t asid = 0; asid < kernel_plan.domain_count; asid++) {
        if (is_seen_in(space, asid) && *root_entry(asid, address))
            return false;
    }
    mmu_clean(table, SPACE_TABLE_BYTES);
    for (uint32_t asid = 0; asid < kernel_plan.domain_count; asid++) {
        if (is_seen_in(space, asid)) {
            *root_entry(asid, address) = (uintptr_t)table | table_tag(space);
            mmu_clean(root_entry(asid, address), sizeof(uint32_t));
        }
    }
    return true;
}

static void set_page(struct space space, uintptr_t address, uint32_t *entry, uint32_t value)
{
    bool was_present = *entry & PAGE_PRESENT;
    *entry = value;
    mmu_clean(entry, sizeof *entry);
    /* The TLB holds no entry for a page that was absent. */
    if (was_present) {
        WRITE_REGISTER(TLBIMVA, address | space.asid);
        WRITE_REGISTER(BPIALL, 0);
        data_barrier();
    }
    instruction_barrier();
}

int space_map(struct space space, uintptr_t address, uintptr_t physical, uint32_t access, bool device)
{
    uint32_t *entry = page_entry(space, address);
    if (!entry)
        return -ENOENT;
    uint32_t type = access & ACCESS_UNCACHED ? PAGE_UNCACHED : PAGE_RAM;
    set_page(space, address, entry,
             physical | PAGE_USER | (space.asid == ANY_ASID ? 0 : PAGE_NOT_GLOBAL) |
                 (device ? PAGE_DEVICE : type) | (access & ACCESS_WRITE ? 0 : PAGE_READ_ONLY) |
                 (access & ACCESS_EXECUTE ? 0 : PAGE_NEVER_EXECUTES));
    return 0;
}

void space_unmap(struct space space, uintptr_t address)
{
    uint32_t *entry = page_entry(space, address);
    if (entry)
        set_page(space, address, entry, 0);
}

/* The ACCESS_ flags of an address; 0 unless it is ordinary memory. */
static uint32_t space_access(struct space space, uintptr_t address)
{
    const uint32_t *entry = page_entry(space, address);
    if (!entry || (*entry & (PAGE_USER | PAGE_RAM)) != (PAGE_USER | PAGE_RAM))
        return 0;
    return ACCESS_READ | (*entry & PAGE_READ_ONLY ? 0 : ACCESS_WRITE) |
           (*entry & PAGE_NEVER_EXECUTES ? 0 : ACCESS_EXECUTE);
}

/* As switch_space in entry.S. Gives what to switch back to, and no user code runs until then. */
static struct space space_switch(struct space space)
{
    struct space before = {READ_REGISTER(DACR), space.kernel_table, READ_REGISTER(CONTEXTIDR),
                           READ_REGISTER(TTBR0), NULL};
    WRITE_REGISTER(TTBR0, space.kernel_table);
    instruction_barrier();
    data_barrier();
    WRITE_REGISTER(DACR, space.access);
    WRITE_REGISTER(CONTEXTIDR, space.asid);
    instruction_barrier();
    WRITE_REGISTER(TTBR0, space.table);
    instruction_barrier();
    return before;
}

bool space_has_code_at(struct space space, uintptr_t address)
{
    return space_access(space, address) & ACCESS_EXECUTE;
}

/* No further than the end of the page. */
size_t frame_read(const struct frame *frame, uintptr_t address, uint32_t *to)
{
    if (!space_access(frame->domain->own_space, address))
        return 0;
    size_t count = (PAGE_SIZE - address % PAGE_SIZE) / sizeof *to;
    count = count < FAULT_SCAN_WORDS ? count : FAULT_SCAN_WORDS;
    struct space before = space_switch(frame->domain->own_space);
    memcpy(to, (const void *)address, count * sizeof *to);
    space_switch(before);
    return count;
}

struct thread_header frame_read_header(const struct frame *frame, bool holds_back)
{
    struct thread_header header = {0}, *own = (struct thread_header *)frame->thread_pointer;
    if ((uintptr_t)own % sizeof *own != 0 ||
        !(space_access(frame->domain->own_space, (uintptr_t)own) & ACCESS_WRITE))
        return header;
    struct space before = space_switch(frame->domain->own_space);
    if (holds_back)
        own->holds_back = true;
    header = *own;
    space_switch(before);
    return header;
}
