#include "mirror.h"
#include "../../check.h"
#include <package.h>

#if OPTION_COUNT > 0 || OPTION_ROOM != 1536 || !OPTION_IS_LOUD || PACKAGE_CLIENT_COUNT != 2
#error "numbers should be fit for the preprocessor"
#endif

int patina_init(void)
{
    EQUAL(-OPTION_COUNT, 5000000000);
    EQUAL(OPTION_PAUSE, PATINA_US(2500));
    OK(strcmp(OPTION_GREETING, "\"); */ \\ ?\?/ %s\n\t#error \xC2\xB5"
                               "1"));
    const int ports[OPTION_PORTS_COUNT] = OPTION_PORTS;
    const char *const names[OPTION_NAMES_COUNT] = OPTION_NAMES;
    CHECK(ports[0] == 80 && ports[1] == -1 && names[0][0] == 'a' && !names[1][0]);
    EQUAL(OPTION_DELAYS_COUNT, 0);
    EQUAL(PACKAGE_PRIORITY, 17);
    OK(strcmp(PACKAGE_NAME, "mirror"));

    const struct package_access *own = package_access(patina_component_self());
    CHECK(!own->limit && !own->quota && !own->folder[0] && !own->hosts_count);
    EQUAL(package_client_index(patina_component_self()), PACKAGE_CLIENT_COUNT);
    return 0;
}

int mirror_check(bool is_rich)
{
    patina_component_t caller = patina_component_caller();
    EQUAL(package_client_index(caller), !is_rich);
    EQUAL(package_client(!is_rich).id, caller.id);
    const struct package_access *access = package_access(caller);
    EQUAL(access->limit, is_rich ? 5000000000 : 7);
    EQUAL(access->quota, is_rich ? 65536 : 1024);
    EQUAL(access->patience, is_rich ? PATINA_MS(1000) : 0);
    EQUAL(access->may_write, is_rich);
    OK(strcmp(access->folder, is_rich ? "a\"b\\" : "home"));
    EQUAL(access->ports_count, is_rich ? 3 : 0);
    CHECK(!is_rich || access->ports[2] == 3);
    OK(strcmp(access->hosts[access->hosts_count - 1], is_rich ? "*/" : "there"));
    return 0;
}
