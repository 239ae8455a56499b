/*
 * Holds lib/bpf to its promises, by the two interpreters. A broken promise ends it with status 1.
 *
 *     trial SEED checks                  lists the checks
 *     trial SEED ranges ROUNDS           tries the arithmetic of ranges
 *     trial SEED reciprocals STRIDE      tries the estimate on which a division by a register rests
 *     trial SEED fuzz COUNT [WAIVED]     tries generated programs, and prints figures
 *     trial SEED sample COUNT            writes cases for the emulator, with what must come of them
 *     trial SEED judge REGISTERS STATE OTHER COST ROOM [WAIVED]     tries the program on the standard input
 */
#include <errno.h>
#include <string.h>

#include "bpf/division.h"
#include "generator.h"
#include "processor.h"
#include "ranges.h"

enum { ROOM = 1 << 17, SAMPLE_BYTES = 256, UNTOUCHED = 0xdead };

#define NAME(name, reason) #name,
static const char *const check_names[] = {BPF_CHECKS(NAME)};
enum bpf_check bpf_waived_check = BPF_CHECK_COUNT;

static struct program program;
static size_t program_bytes;
static uint16_t code[ROOM / 2];
static struct bpf_outcome outcome;
static struct world given, interpreted, executed;
static struct run expected, native;
static unsigned long runs_at_cost;

static void promise(bool holds, const char *broken, const char *detail)
{
    if (holds)
        return;
    (void)fprintf(stderr, "broken: %s%s\nsizes %u %u %u, program ", broken, detail ? detail : "",
                  given.size[REGISTERS], given.size[STATE], given.size[OTHER]);
    for (size_t i = 0; i < program_bytes; i++)
        (void)fprintf(stderr, "%02x", ((uint8_t *)program.at)[i]);
    exit(1);
}

static int translate(uint32_t most_cost, size_t room)
{
    static struct bpf_workspace workspace;
    struct bpf_terms terms = {given.size[REGISTERS], given.size[STATE], given.size[OTHER], most_cost};
    uint8_t *exact =
        malloc(program_bytes + 1); /* For the sanitizer to watch its end. It is unaligned, too. */

    CHECK(exact);
    memcpy(exact + 1, program.at, program_bytes);
    memset(&workspace, (int)below(256), sizeof workspace);
    code[0] = UNTOUCHED;
    int status = bpf_translate(exact + 1, program_bytes, &terms, code, room, &workspace, &outcome);
    free(exact);
    if (status) {
        promise(status == -ENOEXEC || status == -E2BIG, "an unknown status", NULL);
        promise(outcome.reason[0] && outcome.refused_at <= program_bytes / 8,
                "a refusal without a place or a reason", NULL);
        promise(code[0] == UNTOUCHED, "a refusal wrote code", NULL);
    } else {
        promise(outcome.cost <= most_cost && outcome.code_bytes <= room, "past the terms", NULL);
        promise(program_bytes % 8 == 0 && program_bytes <= 8 * BPF_MOST_INSTRUCTIONS, "not a program's size",
                NULL);
    }
    return status;
}

static void copy_world(struct world *to, bool is_hostile)
{
    for (enum region region = REGISTERS; region < STACK; region++)
        memcpy(to->bytes[region], given.bytes[region], to->size[region] = given.size[region]);
    to->is_hostile = is_hostile;
    to->devices = 0;
}

static void fill_world(void)
{
    for (enum region region = REGISTERS; region < STACK; region++) {
        for (unsigned at = 0; at < given.size[region]; at += at < SAMPLE_BYTES ? 8 : 256)
            memcpy(&given.bytes[region][at], &(uint64_t){awkward()}, 8);
    }
}

static void run_both(bool is_hostile)
{
    if (!is_hostile)
        fill_world();
    copy_world(&interpreted, is_hostile);
    copy_world(&executed, is_hostile);
    expected = interpret(program.at, program_bytes / 8, &interpreted);
    promise(!expected.trap, "the program traps: ", expected.trap);
    native = execute(code, outcome.code_bytes / 2, BPF_NATIVE_STACK_BYTES, &executed);
    promise(!native.trap, "the native code traps: ", native.trap);
    promise(native.steps <= outcome.cost, "past its cost", NULL);
    runs_at_cost += native.steps == outcome.cost;
    if (is_hostile)
        return;
    promise(native.result == expected.result, "the results differ", NULL);
    promise(executed.devices == interpreted.devices, "the accesses to devices differ", NULL);
    promise(!memcmp(executed.bytes[STATE], interpreted.bytes[STATE], given.size[STATE]), "the states differ",
            NULL);
}

static bool translate_a_new_program(bool is_mutated, bool may_be_large)
{
    given.size[REGISTERS] = may_be_large && one_in(20) ? LARGEST_REGION : 8 + 4 * below(63);
    given.size[STATE] = one_in(2) ? 256 : 64;
    given.size[OTHER] = one_in(3) ? 0 : 8 + 4 * below(63);
    generate(&program, &given);
    for (unsigned count = is_mutated ? 1 + below(one_in(50) ? 100 : 3) : 0; count > 0; count--)
        mutate(&program);
    program_bytes = 8 * program.length - (is_mutated && one_in(100) ? below(8 * program.length + 1) : 0);
    return translate(UINT32_MAX, ROOM) == 0;
}

static void fuzz(unsigned count)
{
    enum { RUNS = 6 };
    unsigned long accepted[2] = {0}, slots = 0;

    for (unsigned i = 0; i < count; i++) {
        if (!translate_a_new_program(i % 2, true))
            continue;
        accepted[i % 2]++;
        slots += program.length;
        for (unsigned run = 0; run < RUNS; run++)
            run_both(run % 3 == 0);
    }
    printf("programs %u\ngenerated_accepted %lu\nmutated_accepted %lu\nslots_accepted %lu\nruns "
           "%lu\nruns_at_cost %lu\n",
           count, accepted[0], accepted[1], slots, RUNS * (accepted[0] + accepted[1]), runs_at_cost);
}

static void print_hex(const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        printf("%02x", ((const uint8_t *)bytes)[i]);
}

static void print_memory(const struct world *world)
{
    putchar(' ');
    for (enum region region = REGISTERS; region < STACK; region++) {
        print_hex(world->bytes[region], world->size[region]);
        print_hex((uint8_t[SAMPLE_BYTES]){0}, SAMPLE_BYTES - world->size[region]);
    }
}

static void sample(unsigned count)
{
    while (count) {
        if (!translate_a_new_program(one_in(3), false))
            continue;
        run_both(false);
        printf("%u %u %u %u ", given.size[OTHER], expected.result, native.steps, outcome.cost);
        print_hex(code, outcome.code_bytes);
        print_memory(&given);
        print_memory(&interpreted);
        putchar('\n');
        count--;
    }
}

static void try_reciprocals(uint32_t stride)
{
    for (uint64_t divisor = 1; divisor <= UINT32_MAX; divisor += divisor < 0x10000 ? 1 : stride) {
        uint64_t estimate = 1u << __builtin_clz((uint32_t)divisor);
        for (unsigned step = 0; step < BPF_NEWTON_STEPS; step++)
            estimate = (uint32_t)(estimate + ((estimate + 1) * (uint32_t)(-divisor * estimate) >> 32));
        CHECK((1ull << 32) - divisor * estimate <= divisor);
    }
}

static uint32_t number(const char *text) { return (uint32_t)strtoul(text, NULL, 0); }

static void judge(char **terms)
{
    for (enum region region = REGISTERS; region < STACK; region++)
        given.size[region] = number(*terms++);
    program_bytes = fread(program.at, 1, sizeof program.at, stdin);
    int status = translate(number(terms[0]), number(terms[1]));
    for (unsigned run = 0; !status && run < 300; run++)
        run_both(run % 2);
    printf("%d %u %u %s\n", -status, outcome.refused_at, outcome.cost, outcome.reason);
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    CHECK(argc > 2);
    for (enum bpf_check check = 0; check < BPF_CHECK_COUNT; check++) {
        if (!strcmp(argv[2], "checks"))
            puts(check_names[check]);
        if (!strcmp(argv[argc - 1], check_names[check]))
            bpf_waived_check = check;
    }
    if (!strcmp(argv[2], "ranges") && argc > 3)
        try_ranges(number(argv[3]));
    else if (!strcmp(argv[2], "reciprocals") && argc > 3)
        try_reciprocals(number(argv[3]));
    else if (!strcmp(argv[2], "fuzz") && argc > 3)
        fuzz(number(argv[3]));
    else if (!strcmp(argv[2], "sample") && argc > 3)
        sample(number(argv[3]));
    else if (!strcmp(argv[2], "judge") && argc > 7)
        judge(&argv[3]);
    else
        CHECK(!strcmp(argv[2], "checks"));
    return 0;
}
