#include "rights.h"
#include "stack.h"
#include <stdlib.h>
#include <string.h>

#define FIRST_PICKED_PORT 32768u

static struct target {
    uint32_t address;
    uint16_t port; /* 0 for any */
    bool is_any_address;
} targets[ACCESS_CONNECT_TOTAL + 1];

static const struct target *targets_of[PACKAGE_CLIENT_COUNT + 1];

static const struct package_access *rights_of(unsigned client)
{
    return package_access(package_client(client));
}

/* The composer has checked the form: "ADDRESS:PORT", with * for either. */
static struct target parse(const char *text)
{
    struct target target = {.is_any_address = *text == '*',
                            .port = (uint16_t)strtoul(strchr(text, ':') + 1, NULL, 10)};
    for (char *end; !target.is_any_address; text = end + 1) {
        target.address = target.address << 8 | strtoul(text, &end, 10);
        if (*end == ':')
            break;
    }
    return target;
}

void rights_read(void)
{
    struct target *next = targets;
    for (unsigned client = 0; client != PACKAGE_CLIENT_COUNT; client++) {
        targets_of[client] = next;
        for (size_t i = 0; i < rights_of(client)->connect_count; i++)
            *next++ = parse(rights_of(client)->connect[i]);
    }
}

bool rights_may_listen(unsigned client, uint16_t port)
{
    const struct package_access *rights = rights_of(client);
    for (size_t i = 0; i < rights->listen_count; i++) {
        if (rights->listen[i] == port)
            return true;
    }
    return false;
}

bool rights_may_reach(unsigned client, struct net_endpoint wanted)
{
    for (size_t i = 0; i < rights_of(client)->connect_count; i++) {
        const struct target *target = &targets_of[client][i];
        if ((target->is_any_address || target->address == wanted.address) &&
            (!target->port || target->port == wanted.port))
            return true;
    }
    return false;
}

bool rights_may_resolve(unsigned client) { return rights_of(client)->connect_count > 0; }

uint16_t rights_pick_port(void)
{
    for (;;) {
        uint16_t port = (uint16_t)(FIRST_PICKED_PORT | stack_random());
        unsigned client = 0;
        while (client != PACKAGE_CLIENT_COUNT && !rights_may_listen(client, port))
            client++;
        if (client == PACKAGE_CLIENT_COUNT)
            return port;
    }
}
