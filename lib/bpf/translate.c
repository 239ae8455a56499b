/* Runs the passes. Code is emitted four times, and written only the last time, when all is known to fit. */
#include "bpf.h"

#include <errno.h>
#include <string.h>

#include "access.h"
#include "arithmetic.h"
#include "branch.h"
#include "checker.h"

#define CALLEE_SAVED (0x0ff0u | 1u << THUMB_LR)

_Static_assert(BPF_NATIVE_STACK_BYTES <= 508, "one short instruction makes the frame");

static uint32_t dearer(uint32_t a, uint32_t b) { return a > b ? a : b; }

/* NULL is a number like any other to the program, so it is made here and not taken on trust. */
static void clear_absent_argument(struct bpf_emitter *emitter)
{
    emitter->use.writes = emitter->job->workspace->translating.live[0];
    for (unsigned half = bpf_low(3); half <= bpf_high(3); half++) {
        if (emitter->use.writes >> half & 1) {
            thumb_move(&emitter->out, THUMB_ANY_FLAGS, 2, thumb_constant(0));
            bpf_write_half(emitter, half, 2);
        }
    }
}

static void emit_instruction(struct bpf_emitter *emitter, unsigned saved)
{
    enum bpf_operation operation = emitter->instruction.operation;

    if (operation == BPF_JUMP || operation == BPF_BRANCH) {
        bpf_emit_branch(emitter);
    } else if (operation == BPF_EXIT) {
        thumb_move(&emitter->out, THUMB_ANY_FLAGS, 0, bpf_low_operand(emitter, BPF_RIGHT));
        thumb_leave(&emitter->out, saved, emitter->frame_bytes);
    } else if (emitter->use.is_needed) {
        if (operation >= BPF_LOAD)
            bpf_emit_access(emitter);
        else
            bpf_emit_arithmetic(emitter);
        bpf_end_instruction(emitter);
    }
}

/* Fills in the outcome. `out.instructions` is kept as the cost of the dearest path to the present place. */
static void emit_program(struct bpf_emitter *emitter, uint16_t *code)
{
    struct bpf_job *job = emitter->job;
    struct bpf_outcome *outcome = job->outcome;
    struct thumb *out = &emitter->out;
    uint32_t *dearest_jump = job->workspace->translating.dearest_jump;
    unsigned saved = emitter->touched & CALLEE_SAVED;

    *out = (struct thumb){.code = code};
    memset(dearest_jump, 0, job->length * sizeof *dearest_jump);
    outcome->cost = 0;
    emitter->frame_bytes =
        4 * (emitter->places.frame_words + emitter->most_borrowed + (job->stack_bytes + 3) / 4);
    thumb_enter(out, saved, emitter->frame_bytes);
    if (!job->terms->other_bytes)
        clear_absent_argument(emitter);
    for (job->at = 0; job->at < job->length; job->at++) {
        job->workspace->translating.address[job->at] = (uint16_t)out->halfwords;
        if (!bpf_note(job)->is_reached)
            continue;
        out->instructions = dearer(out->instructions, dearest_jump[job->at]);
        bpf_begin_instruction(emitter);
        emit_instruction(emitter, saved);
        if (emitter->note->may_jump)
            dearest_jump[emitter->instruction.target] =
                dearer(dearest_jump[emitter->instruction.target], out->instructions);
        if (out->instructions > outcome->cost) {
            if (outcome->cost <= job->terms->most_cost)
                outcome->refused_at = job->at;
            outcome->cost = out->instructions;
        }
        if (!emitter->note->may_go_on)
            out->instructions = 0;
    }
    outcome->code_bytes = 2 * out->halfwords;
}

/* Code only shrinks from here on, and no piece of it to nothing, so what is near stays near. */
static void mark_near_jumps(const struct bpf_job *job)
{
    const uint16_t *address = job->workspace->translating.address;

    for (unsigned at = 0; at < job->length; at++) {
        struct bpf_note *note = &job->workspace->notes[at];
        if (note->may_jump) {
            unsigned skipped = (unsigned)address[bpf_decode(job, at).target] - address[at + 1];
            note->is_near = skipped > 0 && skipped <= THUMB_NEAR_HALFWORDS;
        }
    }
}

static bool translate(struct bpf_job *job, uint16_t *code, size_t room_bytes)
{
    struct bpf_emitter emitter = {.job = job};
    struct bpf_outcome *outcome = job->outcome;

    bpf_place_halves(job, &emitter.places);
    emit_program(&emitter, NULL); /* finds the registers to save, and the size of the frame */
    emit_program(&emitter, NULL); /* finds how far each jump goes at most */
    bool is_addressable = emitter.out.halfwords <= UINT16_MAX;
    mark_near_jumps(job);
    emit_program(&emitter, NULL); /* finds the addresses */

    job->at = outcome->refused_at; /* Where a path first passes the most that is allowed. */
    if (!REQUIRE(job, COST, outcome->cost <= job->terms->most_cost))
        return false;
    job->at = 0;
    if (!REQUIRE(job, ROOM, is_addressable && outcome->code_bytes <= room_bytes))
        return false;
    emit_program(&emitter, code);
    outcome->refused_at = 0;
    return true;
}

int bpf_translate(const void *program, size_t size, const struct bpf_terms *terms, uint16_t *code,
                  size_t room_bytes, struct bpf_workspace *workspace, struct bpf_outcome *outcome)
{
    struct bpf_job job = {.program = program, .terms = terms, .workspace = workspace, .outcome = outcome};

    memset(outcome, 0, sizeof *outcome);
    if (!REQUIRE(&job, SIZE, size && size % 8 == 0))
        return -ENOEXEC;
    job.at = BPF_MOST_INSTRUCTIONS;
    if (!REQUIRE(&job, LENGTH, size / 8 <= BPF_MOST_INSTRUCTIONS))
        return -ENOEXEC;
    job.length = (unsigned)(size / 8);
    if (!bpf_check_form(&job) || !bpf_check_safety(&job))
        return -ENOEXEC;
    return translate(&job, code, room_bytes) ? 0 : -E2BIG;
}
