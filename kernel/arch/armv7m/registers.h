/* ARMv7-M system registers. */
#ifndef KERNEL_ARCH_REGISTERS_H
#define KERNEL_ARCH_REGISTERS_H

#define NVIC_SET_ENABLE    0xE000E100
#define NVIC_CLEAR_ENABLE  0xE000E180
#define NVIC_SET_PENDING   0xE000E200
#define NVIC_CLEAR_PENDING 0xE000E280
#define NVIC_PRIORITY      0xE000E400
#define SYSTICK_CONTROL    0xE000E010
#define ICSR               0xE000ED04
#define VTOR               0xE000ED08
#define AIRCR              0xE000ED0C
#define SCR                0xE000ED10
#define CCR                0xE000ED14
#define SHPR1              0xE000ED18
#define SHPR2              0xE000ED1C
#define SHPR3              0xE000ED20
#define SHCSR              0xE000ED24
#define CFSR               0xE000ED28
#define MMFAR              0xE000ED34
#define BFAR               0xE000ED38
#define CPACR              0xE000ED88
#define MPU_CTRL           0xE000ED94
#define MPU_RBAR           0xE000ED9C /* then RASR, and three aliases of the pair */
#define FPCCR              0xE000EF34

#define ICSR_PEND_SERVICE         (1 << 28)
#define ICSR_PEND_SYSTICK         (1 << 26)
#define ICSR_CLEAR_SYSTICK        (1 << 25)
#define ICSR_DEVICE_IS_PENDING    (1 << 22)
#define AIRCR_KEY                 0x05FA0000
#define CCR_RETURN_FROM_ANY_LEVEL 1
#define CPACR_FPU                 (0xF << 20)
#define NO_COPROCESSOR            (1 << 19)  /* in CFSR */
#define FPU_UNUSED                0xFFFFFFFF /* in place of an FPSCR, which has bits that are always 0 */
#define MPU_ON                    5          /* and privileged code has the default map */
#define STACKED_PC                24         /* in an exception frame; the status follows */
#define STATUS_THUMB              (1 << 24)
#define RETURN_TO_COMPONENT       0xFFFFFFFD
#define RETURN_TO_MAIN_STACK      0xFFFFFFF9

#define EXCEPTION_FRAME_BYTES 32
#define SYSTICK_EXCEPTION     15
#define FIRST_INTERRUPT       16

/* Only the top three bits, which every part has. Faults have 0. All interrupts are alike, so none nests,
 * and none enters the kernel. */
#define PRIORITY_CALL      0x40
#define PRIORITY_INTERRUPT 0x80

#ifndef __ASSEMBLER__
#include <stdint.h>

static inline volatile uint32_t *system_register(uintptr_t address) { return (volatile uint32_t *)address; }

static inline void barrier(void) { __asm__ volatile("dsb\n isb" ::: "memory"); }

static inline uint32_t active_exception(void)
{
    uint32_t number;
    __asm__ volatile("mrs %0, ipsr" : "=r"(number));
    return number;
}

/* nvic.c. Interrupts go by their exception numbers. */
void nvic_init(void);
#endif

#endif
