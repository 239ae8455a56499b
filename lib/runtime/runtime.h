/* Inside an application's library. It is built as one object, in which only the API and what the C
 * library needs stay global. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <handle/handle.h>
#include <patina.h>
#include <call/kernel_calls.h>
#include <component/plan.h>
#include <runtime/seal.h>

/* An area of the library sets its hooks when it is first used. So an image links only the areas
 * that it calls, and is granted only their managers. */
extern struct runtime_hooks {
    void (*flush_line)(void);
    int (*run_thread)(void);
    void (*reclaim_stacks)(void);
    void (*endpoint_joined)(uint32_t endpoint, uint32_t handler);
    void (*endpoints_left)(uint32_t endpoint, uint32_t handler); /* endpoint 0: all of the handler's */
    void (*thread_killed)(void);
    void (*nudge_handlers)(void);
    patina_time_t (*next_timer)(uint32_t handler);
    int (*collect_timer)(uint32_t handler, patina_notice_t *notice);
    void (*paint_stack)(uintptr_t bottom, uintptr_t top);
} hooks;

#define CALL_HOOK(name, ...) (hooks.name ? hooks.name(__VA_ARGS__) : (void)0)

ALWAYS_INLINE struct thread_header *own_header(void) { return (struct thread_header *)thread_pointer(); }

/* Gives the thread-local state above a thread pointer its initial values. */
void tls_fill(uintptr_t pointer);
/* True if the FPU has modes to reset too. */
bool thread_adopt_stack(uint32_t id);
void patina_runtime_start_painting(void);

/* The lock on the heap and the rest of the C library's shared state. See locks.c. */
int libc_init(void);
void libc_lock(void);
void libc_lock_to_kill(uint32_t victim);
void libc_unlock(void);

/* Managers make ids, which are positive, and give them as their result. */
static inline int store_id(uint32_t *id, int result)
{
    if (result < 0)
        return result;
    *id = (uint32_t)result;
    return 0;
}

/* The script's entry for a name: 0, -EINVAL or -ENOENT. */
int name_find(const char *text, enum handle_kind kind, const struct runtime_name **found);

/* An object can be destroyed between finding its id by name and using the id. */
static inline int gone_by_name(int result) { return result == -EBADF ? -ENOENT : result; }

#endif
