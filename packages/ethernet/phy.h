/* The PHY, through the registers that IEEE 802.3 gives every one. */
#ifndef ETHERNET_PHY_H
#define ETHERNET_PHY_H

#include <stdbool.h>

int phy_start(unsigned most_megabits);
/* Also tells the controller what a new link has agreed on. */
bool phy_has_link(void);

#endif
