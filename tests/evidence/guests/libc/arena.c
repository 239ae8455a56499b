#include "arena.h"
#include "guest.h"
#include <stdlib.h>
#include <string.h>

#define KEPT 2

/* picolibc's, which lists the free chunks by address. */
struct chunk {
    size_t size;
    char *next;
};

extern char *__malloc_free_list, *__malloc_sbrk_top;

struct arena_blocks blocks;
void (*before_growing)(void);

static struct {
    _Alignas(8) char bytes[768];
    size_t used;
    char *free_list, *top;
} arena, saved;

static char *kept[KEPT];
static size_t taken_at_first;

void *sbrk(ptrdiff_t increment)
{
    void (*call)(void) = before_growing;
    before_growing = NULL;
    if (call)
        call();
    CHECK(arena.used + increment <= sizeof arena.bytes);
    arena.used += increment;
    return arena.bytes + arena.used - increment;
}

/* A link points at a chunk's size, or in newer versions at the aligned word after it. */
static const struct chunk *chunk_at(const char *link)
{
    return (const void *)(link && (uintptr_t)link % 8 == 0 ? link - sizeof(size_t) : link);
}

static size_t bytes_taken(void)
{
    size_t taken = arena.used;
    const char *end_of_last = arena.bytes;
    for (const struct chunk *chunk = chunk_at(__malloc_free_list); chunk; chunk = chunk_at(chunk->next)) {
        const char *start = (const char *)chunk, *end = start + chunk->size;
        CHECK(start >= end_of_last && end > start && end <= arena.bytes + arena.used);
        for (int i = 0; i < KEPT; i++)
            CHECK(end <= kept[i] || start >= kept[i] + BLOCK);
        end_of_last = end;
        taken -= chunk->size;
    }
    return taken;
}

void arena_init(void)
{
    kept[0] = malloc(BLOCK);
    void *volatile before = malloc(BLOCK);
    blocks.between_holes = malloc(BLOCK);
    void *volatile after = malloc(3 * BLOCK);
    kept[1] = malloc(BLOCK);
    blocks.last = malloc(BLOCK);
    free(before);
    free(after);
    taken_at_first = bytes_taken();
    arena.free_list = __malloc_free_list;
    arena.top = __malloc_sbrk_top;
    saved = arena;
}

void arena_restore(void)
{
    arena = saved;
    __malloc_free_list = arena.free_list;
    __malloc_sbrk_top = arena.top;
}

void arena_audit(size_t may_be_lost)
{
    CHECK(bytes_taken() <= taken_at_first + may_be_lost);
    CHECK(__malloc_sbrk_top == arena.bytes + arena.used);
    void *volatile block = malloc(1); /* hangs if the lock is lost */
    CHECK(block);
    free(block);
}
