/* Fault reports. docs/faults.md describes their lines, which the host's tools read. */
#include "extensions.h"
#include <stubs/reports.h>
#include <text/text.h>
#ifdef WITH_INSPECTION
#include "inspection/plan.h"
#endif

/* Of each stack. Calls that lie deeper are left out of the backtrace. */
#define BYTES_SEARCHED     4096
#define REGISTERS_PER_LINE 6
#define WORDS_PER_LINE     4

static struct call_results ask_kernel(uint32_t slot, enum fault_operation operation, uint32_t depth,
                                      uint32_t argument)
{
    return system_call4(slot, operation, depth, argument, DOMAIN_FIRST_APPLICATION);
}

uint32_t fault_register(uint32_t slot, uint32_t depth, uint32_t which)
{
    return ask_kernel(slot, FAULT_REGISTER, depth, which).word[0];
}

static void capture_frame(struct report_frame *frame, uint32_t slot, uint32_t depth)
{
    uint32_t sp = fault_register(slot, depth, REGISTER_SP),
             top = fault_register(slot, depth, REGISTER_STACK_TOP);
    frame->domain = fault_register(slot, depth, REGISTER_DOMAIN);
    /* Another thread may have left that frame meanwhile. */
    if (slot != SLOT_FAULT && !procmgr_plan.names[frame->domain])
        frame->domain = OWN_DOMAIN;
    frame->pc = fault_register(slot, depth, REGISTER_PC);
    frame->lr = fault_register(slot, depth, REGISTER_LR);
    frame->word_count = 0;
#ifdef WITH_UPDATES
    frame->version = slot_version(frame->domain);
#endif
    for (uint32_t offset = 0;
         offset < BYTES_SEARCHED && sp + offset < top && frame->word_count < REPORT_CODE_WORDS;) {
        struct call_results found = ask_kernel(slot, FAULT_FIND_CODE, depth, sp + offset);
        if (found.status < 0) {
            uint32_t step = FAULT_SCAN_WORDS * sizeof(uint32_t);
            offset += step - (sp + offset) % step;
            continue;
        }
        offset += (uint32_t)found.status;
        frame->offsets[frame->word_count] = (uint16_t)offset;
        frame->words[frame->word_count++] = found.word[0];
        offset += sizeof(uint32_t);
    }
}

/* The guard is the first unmapped page below the stack's top. Large frames are probed a page at a
 * time, so none leaps over it. */
static bool is_stack_guard(uint32_t slot, uint32_t address)
{
    uint32_t page = fault_register(slot, 0, REGISTER_STACK_TOP) & -PATINA_PAGE_SIZE;
    while (page > address &&
           ask_kernel(slot, FAULT_FIND_CODE, 0, page + PATINA_PAGE_SIZE - sizeof page).status != -EFAULT)
        page -= PATINA_PAGE_SIZE;
    return page == (address & -PATINA_PAGE_SIZE);
}

void report_capture(struct report *report, uint32_t slot, struct fault fault, uint32_t pc)
{
    report->result = 0;
    report->fault = fault;
    report->thread = slot == SLOT_FAULT ? own_thread_id() : fault_register(slot, 0, REGISTER_THREAD);
    bool is_unmapped = fault.cause == FAULT_READ_UNMAPPED || fault.cause == FAULT_WRITE_UNMAPPED;
    if (is_unmapped && !is_sealed(caller_domain()) && is_stack_guard(slot, fault.address))
        report->fault.cause = FAULT_STACK_OVERFLOW;
    for (uint32_t which = 0; which <= REGISTER_STATUS; which++)
        report->registers[which] = fault_register(slot, 0, which);

    uint32_t depth = 0;
    for (; depth < REPORT_FRAMES && ask_kernel(slot, FAULT_REGISTER, depth, REGISTER_PC).status == 0; depth++)
        capture_frame(&report->frames[depth], slot, depth);
    report->frame_count = depth;
    if (!is_sealed(report->frames[0].domain)) /* The kernel tells that only once the domain is closed. */
        report->frames[0].pc = report->registers[REGISTER_PC] = pc;
    thread_fence();
    WRITE_ONCE(report->state, REPORT_COMPLETE);
}

struct text *report_buffer(void) { return console_report_line_in_slot(); }
void report_send(uint32_t domain) { console_report(domain, NULL); }

static void begin_line(struct text *line, const char *start, const char *name)
{
    line->length = 0;
    text_add(line, "patina: ");
    text_add(line, start);
    text_add(line, name);
}

void report_begin(struct text *line, uint32_t domain)
{
    record_begin_report(domain);
    begin_line(line, "fault in ", procmgr_plan.names[domain]);
    text_add(line, ": ");
}

void report_line(uint32_t domain, const struct text *line)
{
    record_add_line(domain, line);
    report_send(domain);
}

void report_cause(uint32_t domain, const struct text *line, [[maybe_unused]] uintptr_t pc)
{
#ifdef WITH_INSPECTION
    remember_fault(domain, line, pc);
#endif
    report_line(domain, line);
}

static void add_fault(struct text *line, const struct fault *fault, uint32_t domain)
{
    if (!HAS(FATAL_CALLS) || fault->call_error == 0) {
        bool is_of_data = fault->cause <= FAULT_UNALIGNED || fault->cause == FAULT_STACK_OVERFLOW;
        text_add(line, fault_cause_text(fault->cause));
        if (is_sealed(domain) && is_of_data)
            text_add(line, "(sealed)");
        else
            text_add_hex(line, fault->address);
        return;
    }
    text_add(line, fault->call->function);
    text_add(line, " failed with -E");
    text_add(line, fault->call_error == -ECONNRESET ? "CONNRESET"
                   : fault->call_error == -EMSGSIZE ? "MSGSIZE"
                   : fault->call_error == -EINVAL   ? "INVAL"
                                                    : "PROTO");
}

static void print_cause(const struct report *report, uint32_t domain, struct text *line)
{
    if (report->fault.cause == FAULT_CLOSED) {
        begin_line(line, "", procmgr_plan.names[domain]);
        text_add(line, " exited with status ");
        text_add_decimal(line, report->result);
        report_send(domain);
        return;
    }
    report_begin(line, domain);
    if (report->result != 0) {
        text_add(line, "patina_init returned ");
        text_add_decimal(line, report->result);
    } else if (HAS(LATE_ABORTS) && report->frame_count == 0) {
        text_add(line, "bus error after it last ran");
    } else {
        add_fault(line, &report->fault, domain);
        text_add(line, ", on thread ");
        text_add_hex(line, report->thread);
    }
    report_cause(domain, line, report->frame_count > 0 ? report->frames[0].pc : 0);
}

static void print_registers(const struct report *report, uint32_t domain, struct text *line)
{
    static const char names[][4] = {"r0", "r1",  "r2",  "r3",  "r4", "r5", "r6", "r7", "r8",
                                    "r9", "r10", "r11", "r12", "sp", "lr", "pc", "psr"};
    for (uint32_t which = 0; which <= REGISTER_STATUS; which++) {
        if (which % REGISTERS_PER_LINE == 0)
            begin_line(line, " ", "");
        text_add(line, " ");
        text_add(line, names[which]);
        text_add(line, "=");
        text_add_hex(line, report->registers[which]);
        if (which % REGISTERS_PER_LINE == REGISTERS_PER_LINE - 1 || which == REGISTER_STATUS)
            report_line(domain, line);
    }
}

static void print_frame(const struct report_frame *frame, uint32_t domain, struct text *line)
{
    const char *name = procmgr_plan.names[frame->domain];
    begin_line(line, "  trace ", name);
    text_add(line, " at ");
    text_add_hex(line, frame->pc);
    if (!is_sealed(frame->domain)) {
        text_add(line, " from ");
        text_add_hex(line, frame->lr);
    }
#ifdef WITH_UPDATES
    if (frame->version) {
        text_add(line, " in version ");
        text_add_unsigned(line, frame->version);
    }
#endif
    report_line(domain, line);

    for (uint32_t i = 0; i < frame->word_count; i++) {
        if (i % WORDS_PER_LINE == 0)
            begin_line(line, "  stack ", name);
        text_add(line, " +");
        text_add_decimal(line, frame->offsets[i]);
        text_add(line, "=");
        text_add_hex(line, frame->words[i]);
        if (i % WORDS_PER_LINE == WORDS_PER_LINE - 1 || i + 1 == frame->word_count)
            report_line(domain, line);
    }
}

void report_print_thread(const struct report *report, uint32_t domain, struct text *line)
{
    if (report->frame_count > 0 && !is_sealed(report->frames[0].domain))
        print_registers(report, domain, line);
    for (uint32_t depth = 0; depth < report->frame_count; depth++)
        print_frame(&report->frames[depth], domain, line);
}

void report_print(struct report *report, uint32_t domain)
{
    if (!REPLACE(report->state, REPORT_COMPLETE, REPORT_PRINTING))
        return;
    struct text *line = report_buffer();
    print_cause(report, domain, line);
    report_print_thread(report, domain, line);
    WRITE_ONCE(report->state, REPORT_EMPTY);
}
