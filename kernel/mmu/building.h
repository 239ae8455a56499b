/* With an MMU, the root domain builds the system by system calls, out of untyped memory. */
#ifndef KERNEL_BUILDING_H
#define KERNEL_BUILDING_H

#include "platform.h"

/* capability.c */
struct capability capability_of(kernel_call *call, void *object, uint32_t word);
/* The caller's capability in that slot if it has that type, else null. */
struct capability *capability_find(const struct frame *caller, uint32_t slot, kernel_call *type);
int capability_grant(struct domain *to, uint32_t slot, const struct frame *caller, const uint32_t *word);

/* untyped.c */
kernel_call call_untyped;
struct domain *retype_domain(uint32_t number, uint32_t slot_count, uint32_t flags);
struct thread *retype_thread(struct domain *home);
struct frame *retype_frame(struct thread *thread, struct domain *domain, uintptr_t stack);
int retype_table(struct domain *domain, uintptr_t address);
bool retype_mapping(struct domain *domain, const struct boot_mapping *mapping);

/* mapping.c */
kernel_call call_memory;

/* ---- From the CPU ---- */

/* In entry.S: where the system calls of each kind of frame begin, and the ways into a resident manager. */
void path_look_up(void), path_from_server(void), path_from_resident(void), path_from_scheduler(void);
void path_resident(void), path_resident_wide(void), path_resident_past_gate(void);

/* `root` is SPACE_ROOT_BYTES long and so aligned; `table` likewise, by SPACE_TABLE_BYTES. Each entry into
 * the space may write to `spare`, so that should lie where the TLB has an entry anyway. */
struct space space_create(void *root, uint32_t number, bool drives, struct frame **spare);
/* False if the CPU has room for no more of them. */
bool space_create_resident(struct space *space);
bool space_has_table(struct space space, uintptr_t address);
/* False if a resident manager's addresses would meet another component's. */
bool space_add_table(struct space space, uintptr_t address, void *table);
int space_map(struct space space, uintptr_t address, uintptr_t physical, uint32_t access, bool device);
void space_unmap(struct space space, uintptr_t address);

#endif
