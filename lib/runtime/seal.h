/* Where a sealed component's library differs: it has its own pages, gives its threads their stacks, and
 * believes no address or index from a manager. That library is built with IS_SEALED. In any other, every
 * call of these is dropped. */
#ifndef RUNTIME_SEAL_H
#define RUNTIME_SEAL_H

#include <call/kernel_calls.h>
#include <capmgr/capmgr.h>

/* sealed/own_memory.c */
void seal_begin(void);
bool is_shared(uintptr_t address, uint64_t bytes);
/* With a pointer of 0, that thread has ended for certain. */
int give_stack(uint32_t thread, uintptr_t pointer, uintptr_t bottom);

/* A manager that lies has ended the run, which it could do anyway. */
ALWAYS_INLINE void check_shared(uintptr_t address, uint64_t bytes)
{
    require(!SEALED || is_shared(address, bytes));
}

/* As capmgr's. */
int own_pages_left(void);
int own_alloc_pages(uint32_t pages, uint32_t *address);
int own_alloc_stack(uint32_t pages, struct capmgr_mapping *stack);
int own_free_pages(uint32_t address);
int own_heap_grow(uint32_t pages, uint32_t *start);

#ifdef IS_SEALED
#define PRIVATE(call) own_##call
#else
#define PRIVATE(call) capmgr_##call
#endif

#endif
