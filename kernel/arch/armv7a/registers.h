/* ARMv7-A system registers. */
#ifndef KERNEL_ARCH_REGISTERS_H
#define KERNEL_ARCH_REGISTERS_H

#define MODE_USER        0x10
#define MODE_IRQ         0x12
#define MODE_SUPERVISOR  0x13
#define MODE_UNDEFINED   0x1B
#define MODE_MASK        0x1F
#define STATUS_THUMB     0x20
#define STATUS_NO_FIQ    0x40
#define STATUS_NO_IRQ    0x80
#define STATUS_COMPONENT (MODE_USER | STATUS_NO_FIQ)
#define STATUS_SCHEDULER (STATUS_COMPONENT | STATUS_NO_IRQ)

#define SCTLR_MMU               (1 << 0)
#define SCTLR_DATA_CACHE        (1 << 2)
#define SCTLR_PREDICTION        (1 << 11)
#define SCTLR_INSTRUCTION_CACHE (1 << 12)
#define SCTLR_RESET             0x00C50078 /* all features off; the rest reads as one */

#define FPEXC_ENABLE (1 << 30)

#define FSR_CODE       0x40F
#define FSR_HIGH_CODES 0x400 /* The asynchronous aborts are among them. */

/* Coprocessor operands, with the general register in its place. */
#define MPIDR(r)      p15, 0, r, c0, c0, 5
#define CCSIDR(r)     p15, 1, r, c0, c0, 0
#define CSSELR(r)     p15, 2, r, c0, c0, 0
#define SCTLR(r)      p15, 0, r, c1, c0, 0
#define ACTLR(r)      p15, 0, r, c1, c0, 1
#define CPACR(r)      p15, 0, r, c1, c0, 2
#define TTBR0(r)      p15, 0, r, c2, c0, 0
#define TTBCR(r)      p15, 0, r, c2, c0, 2
#define DACR(r)       p15, 0, r, c3, c0, 0
#define DFSR(r)       p15, 0, r, c5, c0, 0
#define IFSR(r)       p15, 0, r, c5, c0, 1
#define DFAR(r)       p15, 0, r, c6, c0, 0
#define ICIALLU(r)    p15, 0, r, c7, c5, 0
#define BPIALL(r)     p15, 0, r, c7, c5, 6
#define DCISW(r)      p15, 0, r, c7, c6, 2
#define DCCMVAC(r)    p15, 0, r, c7, c10, 1
#define DCCSW(r)      p15, 0, r, c7, c10, 2
#define TLBIALL(r)    p15, 0, r, c8, c7, 0
#define TLBIMVA(r)    p15, 0, r, c8, c7, 1
#define PMCR(r)       p15, 0, r, c9, c12, 0
#define PMCNTENSET(r) p15, 0, r, c9, c12, 1
#define PMUSERENR(r)  p15, 0, r, c9, c14, 0
#define VBAR(r)       p15, 0, r, c12, c0, 0
#define CONTEXTIDR(r) p15, 0, r, c13, c0, 1
#define TPIDRURW(r)   p15, 0, r, c13, c0, 2
#define TPIDRURO(r)   p15, 0, r, c13, c0, 3
#define DIAGNOSTIC(r) p15, 0, r, c15, c0, 1
#define TEECR(r)      p14, 6, r, c0, c0, 0

#ifndef __ASSEMBLER__
#include <stdint.h>

#define OPERANDS_TEXT(...) #__VA_ARGS__
#define OPERANDS(...)      OPERANDS_TEXT(__VA_ARGS__)

// clang-format off
#define WRITE_REGISTER(name, value) __asm__ volatile("mcr " OPERANDS(name(%0)) : : "r"(value) : "memory")
#define READ_REGISTER(name) \
    ({ uint32_t value_; __asm__ volatile("mrc " OPERANDS(name(%0)) : "=r"(value_)); value_; })
// clang-format on

static inline void data_barrier(void) { __asm__ volatile("dsb" ::: "memory"); }
static inline void instruction_barrier(void) { __asm__ volatile("isb" ::: "memory"); }
#endif

#endif
