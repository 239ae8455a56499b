/* The constructor, as procmgr may call it. */
#ifndef CONSTRUCTOR_H
#define CONSTRUCTOR_H

#include <stdint.h>

/* Puts an application's data back to its image. No thread is inside it. */
int constructor_reset(uint32_t domain);

#endif
