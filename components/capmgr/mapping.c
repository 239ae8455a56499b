/* Changes to a client's address space. */
#include "manager.h"

void map_page(const struct client *client, uintptr_t address, uint32_t memory, uintptr_t physical,
              uint32_t access)
{
    require(system_call6(client->slot, DOMAIN_MAP, address, memory, physical, access, 0).status == 0);
}

void unmap_pages(const struct client *client, uintptr_t address, uint32_t pages)
{
    for (uint32_t page = 0; page < pages; page++)
        require(system_call4(client->slot, DOMAIN_UNMAP, address + page * PATINA_PAGE_SIZE, 0, 0).status ==
                0);
}
