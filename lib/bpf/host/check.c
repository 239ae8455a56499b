/*
 * The checker as a program for the build's host, so that a build refuses just what the device would.
 *
 *     check REGISTERS_BYTES STATE_BYTES OTHER_BYTES MOST_COST < PROGRAM
 *
 * It prints a line of the verdict, the cost, the instruction and the reason, and then any native code.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "../bpf.h"

static uint32_t number(const char *text) { return (uint32_t)strtoul(text, NULL, 10); }

int main(int argc, char **argv)
{
    static uint64_t program[BPF_MOST_INSTRUCTIONS + 1]; /* One more, to tell a program that is too long. */
    static uint16_t code[UINT16_MAX];
    static struct bpf_workspace workspace;
    struct bpf_outcome outcome;

    if (argc != 5)
        return EXIT_FAILURE;
    struct bpf_terms terms = {number(argv[1]), number(argv[2]), number(argv[3]), number(argv[4])};
    size_t size = fread(program, 1, sizeof program, stdin);
    int status = bpf_translate(program, size, &terms, code, sizeof code, &workspace, &outcome);
    const char *verdict = !status ? "accepted" : status == -E2BIG ? "too-big" : "unsafe";

    printf("%s %u %u %s\n", verdict, (unsigned)outcome.cost, (unsigned)outcome.refused_at, outcome.reason);
    return status || fwrite(code, outcome.code_bytes, 1, stdout) == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
