/* It is never reset, since that would undo the delays of its bus, which the board or its loader has set. */
#include "phy.h"
#include "controller.h"

enum { CONTROL, STATUS, IDENTITY, OFFER = 4, PARTNERS_OFFER, GIGABIT_OFFER = 9 };
enum { NEGOTIATE_AGAIN = 1 << 9, ISOLATED = 1 << 10, POWERED_DOWN = 1 << 11, NEGOTIATES = 1 << 12 };
enum { HAS_LINK = 1 << 2, HAS_NEGOTIATED = 1 << 5, HAS_GIGABIT = 1 << 8 };
enum { IEEE_802_3 = 1, HALF_10 = 1 << 5, FULL_10 = 1 << 6, HALF_100 = 1 << 7, FULL_100 = 1 << 8 };
enum { HALF_1000 = 1 << 8, FULL_1000 = 1 << 9 };
enum { ADDRESSES = 32, NO_ANSWER = 0xFFFF };

static unsigned address, speeds;
static bool had_link;

static uint16_t get(unsigned number) { return controller_read_phy(address, number); }

static bool change(unsigned number, uint16_t mask, uint16_t bits)
{
    uint16_t before = get(number);
    controller_write_phy(address, number, (before & ~mask) | bits);
    return (before & mask) != bits;
}

/* Address 0 comes last, as many PHYs also answer there. */
static bool find(void)
{
    for (unsigned tried = 1; tried <= ADDRESSES; tried++) {
        address = tried % ADDRESSES;
        uint16_t identity = get(IDENTITY);
        if (identity != NO_ANSWER && (identity || get(IDENTITY + 1)))
            return true;
    }
    return false;
}

int phy_start(unsigned most_megabits)
{
    if (!find())
        return -ENODEV;
    speeds = controller_speeds(most_megabits == 10    ? SPEED_10
                               : most_megabits == 100 ? SPEED_100
                                                      : SPEED_1000);
    uint16_t offer =
        (speeds & SPEED_10 ? HALF_10 | FULL_10 : 0) | (speeds & SPEED_100 ? HALF_100 | FULL_100 : 0);
    bool is_new = change(OFFER, IEEE_802_3 | HALF_10 | FULL_10 | HALF_100 | FULL_100, IEEE_802_3 | offer);
    if (get(STATUS) & HAS_GIGABIT)
        is_new |= change(GIGABIT_OFFER, HALF_1000 | FULL_1000, speeds & SPEED_1000 ? FULL_1000 : 0);
    /* Negotiating takes seconds, so a restarted driver keeps the link that it finds. */
    if (is_new || (get(CONTROL) & (NEGOTIATES | ISOLATED | POWERED_DOWN)) != NEGOTIATES)
        controller_write_phy(address, CONTROL, NEGOTIATES | NEGOTIATE_AGAIN);
    (void)get(STATUS); /* It remembers a lost link until it is read. */
    return 0;
}

bool phy_has_link(void)
{
    uint16_t status = get(STATUS);
    bool has_link = status != NO_ANSWER && status & HAS_LINK && status & HAS_NEGOTIATED;
    if (has_link && !had_link) {
        uint16_t both = get(OFFER) & get(PARTNERS_OFFER);
        if (both & (HALF_100 | FULL_100))
            controller_set_link(SPEED_100, both & FULL_100);
        else if (both & (HALF_10 | FULL_10))
            controller_set_link(SPEED_10, both & FULL_10);
        else
            controller_set_link(SPEED_1000, true);
    }
    return had_link = has_link;
}
