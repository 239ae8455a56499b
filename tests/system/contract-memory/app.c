#include "../check.h"
#include "peer.h"

#define PAGE  PATINA_PAGE_SIZE
#define QUOTA (16 * PAGE)

static void *address;
static size_t size;

static void pages_are_exact_and_zeroed(void)
{
    EQUAL(patina_mem_available(), QUOTA);
    EQUAL(patina_mem_alloc_pages(&address, 0), -EINVAL);
    EQUAL(patina_mem_alloc_pages(&address, 17), -ENOMEM);
    EQUAL(patina_mem_alloc_pages(&address, SIZE_MAX), -ENOMEM);
    EQUAL(patina_mem_alloc_pages(&address, (1 << 20) + 1), -ENOMEM);
    for (int round = 0; round < 2; round++) {
        OK(patina_mem_alloc_pages(&address, 16));
        EQUAL(patina_mem_available(), 0);
        for (size_t i = 0; i < QUOTA / sizeof(int); i++)
            EQUAL(((int *)address)[i], 0);
        memset(address, 0xFF, QUOTA);
        EQUAL(patina_mem_shared_create_anon(&(patina_region_t){0}, 1), -ENOMEM);
        EQUAL(patina_mem_shared_create_named("late", 1), -ENOMEM);
        EQUAL(patina_mem_free_pages((char *)address + PAGE), -EINVAL);
        EQUAL(patina_mem_free_pages((char *)address + 1), -EINVAL);
        EQUAL(patina_mem_shared_unmap(address), -EINVAL);
        OK(patina_mem_free_pages(address));
    }
    EQUAL(patina_mem_free_pages(address), -EINVAL);
    EQUAL(patina_mem_free_pages(NULL), -EINVAL);
    EQUAL(patina_mem_free_pages(&size), -EINVAL);

    /* However the quota was cut up, with an MMU what is left of it can be had in one piece. */
    void *pages[16];
    for (int i = 0; i < 16; i++)
        OK(patina_mem_alloc_pages(&pages[i], 1));
    for (int i = 0; i < 16; i += 2)
        OK(patina_mem_free_pages(pages[i]));
    EQUAL(patina_mem_alloc_pages(&address, 8), HAS_MMU ? 0 : -ENOSPC);
    if (HAS_MMU)
        OK(patina_mem_free_pages(address));
    EQUAL(patina_mem_available(), 8 * PAGE);
    for (int i = 1; i < 16; i += 2)
        OK(patina_mem_free_pages(pages[i]));
}

static void named_regions_follow_the_script(void)
{
    EQUAL(patina_mem_shared_create_named("nonesuch", 1), -ENOENT);
    EQUAL(patina_mem_shared_map_named("nonesuch", &address, &size), -ENOENT);
    EQUAL(patina_mem_shared_destroy_named("nonesuch"), -ENOENT);
    EQUAL(patina_mem_shared_map_named("late", &address, &size), -ENOENT);
    EQUAL(patina_mem_shared_destroy_named("late"), -ENOENT);
    EQUAL(patina_mem_shared_map_named("foreign", &address, &size), -EPERM);
    EQUAL(patina_mem_shared_create_named("early", 1), -EPERM);
    EQUAL(patina_mem_shared_destroy_named("early"), -EPERM);
    EQUAL(patina_mem_shared_create_named("late", 0), -EINVAL);

    OK(patina_mem_shared_map_named("early", &address, &size));
    EQUAL(size, 2 * PAGE);
    EQUAL(patina_mem_available(), QUOTA);
    EQUAL(patina_mem_free_pages(address), -EINVAL);
    OK(patina_mem_shared_unmap(address));
    EQUAL(patina_mem_shared_unmap(address), -EINVAL);

    OK(patina_mem_shared_create_named("late", 3));
    EQUAL(patina_mem_shared_create_named("late", 3), -EEXIST);
    OK(patina_mem_shared_map_named("late", &address, &size));
    EQUAL(patina_mem_available(), QUOTA - 3 * PAGE);
    OK(peer_map("late", 0));
    EQUAL(peer_available(), PAGE);
    OK(patina_mem_shared_destroy_named("late"));
    EQUAL(peer_map("late", 0), -ENOENT);
    *(volatile int *)address = 11;
    OK(patina_mem_shared_unmap(address));
    EQUAL(patina_mem_available(), QUOTA);
    EQUAL(peer_read(), 11);
    OK(peer_unmap());
    EQUAL(peer_available(), 4 * PAGE);
}

static void unnamed_regions_are_shared(void)
{
    patina_component_t peer;
    patina_region_t small, large;
    OK(patina_component_find(&peer, "peer"));
    EQUAL(patina_mem_shared_create_anon(&small, 0), -EINVAL);
    EQUAL(patina_mem_shared_create_anon(&small, SIZE_MAX), -ENOMEM);
    OK(patina_mem_shared_create_anon(&small, 1));
    OK(patina_mem_shared_create_anon(&large, 5));
    EQUAL(patina_mem_shared_create_anon(&(patina_region_t){0}, 1), -ENOMEM);

    EQUAL(peer_map("", large.id), -EBADF);
    EQUAL(patina_mem_shared_share(large, peer, 4), -EINVAL);
    OK(patina_mem_shared_share(large, peer, PATINA_READ));
    EQUAL(peer_map("", large.id), -ENOMEM);
    EQUAL(peer_destroy(large.id), -EPERM);
    EQUAL(peer_share_back(large.id), -EPERM);
    OK(patina_mem_shared_destroy_anon(large));
    EQUAL(patina_mem_shared_destroy_anon(large), -EBADF);
    EQUAL(patina_mem_shared_map_anon(large, &address, &size), -EBADF);
    EQUAL(patina_mem_shared_share(large, peer, 4), -EBADF);

    OK(patina_mem_shared_share(small, peer, PATINA_READ | PATINA_WRITE));
    OK(peer_map("", small.id));
    OK(patina_mem_shared_map_anon(small, &address, &size));
    OK(peer_write(12));
    EQUAL(*(volatile int *)address, 12);
    OK(patina_mem_shared_unmap(address));
    OK(patina_mem_shared_destroy_anon(small));
    EQUAL(patina_mem_available(), QUOTA);
    EQUAL(peer_read(), 12);
    OK(peer_unmap());

    OK(patina_mem_shared_create_anon(&small, 1));
    OK(patina_mem_shared_share(small, peer, PATINA_READ));
    OK(peer_map("", small.id));
    EQUAL(peer_read(), 0);
    EQUAL(peer_write(13), -ECONNRESET);
    EQUAL(peer_read(), -ECONNRESET);
}

int main(void)
{
    pages_are_exact_and_zeroed();
    named_regions_follow_the_script();
    unnamed_regions_are_shared();
    return passed();
}
