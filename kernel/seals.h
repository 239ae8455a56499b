/* Where the kernel treats a sealed domain differently. In a system without one, every call of these is
 * dropped. sealed/seal.h has the idea. */
#ifndef KERNEL_SEAL_HOOKS_H
#define KERNEL_SEAL_HOOKS_H

#include "objects.h"

#ifdef WITH_SEALED
#define HAS_SEALS true
static inline bool is_sealed(const struct domain *domain) { return domain->seal; }
#else
#define HAS_SEALS         false
#define is_sealed(domain) (false && (domain))
#endif

/* sealed/runs.c. The first two are for the boot: false if it is not sealed, and if it has frames enough. */
bool seal_attach(struct domain *domain);
bool seal_adopt(struct frame *frame, bool is_home);
int seal_set_state(struct domain *domain, uint32_t state);
int seal_set_stack(struct thread *thread, uintptr_t bottom);
int seal_start(struct thread *thread, uint32_t id);
kernel_call call_seal, call_sealed_init;

/* sealed/traps.c */
void seal_before_trap(struct frame *frame);
void seal_trap(struct frame *frame, enum fault_cause *cause, uintptr_t *address);
void seal_resume(struct frame *frame);
int seal_inspect(const struct frame *frame, uint32_t *word);

/* mmu/sealed/. Each is false for what the plan does not allow. */
bool seal_build(struct domain *domain);
bool seal_build_frame(struct frame *frame, bool is_home);
bool seal_guard_invocation(struct capability *made);
bool seals_allow_device(const struct domain *driver, uintptr_t physical);
bool seal_owns_address(const struct domain *domain, uintptr_t address);
/* mpu/sealed/ */
bool seals_own_page(uintptr_t address);
/* From either. The address is one of the domain's own pages. */
void seal_set_page(struct domain *domain, uintptr_t address, uint32_t access);

/* In the CPU's sealed/. */
void path_sealed(void), path_sealed_wide(void);

#endif
