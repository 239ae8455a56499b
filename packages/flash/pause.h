/* A sleep that a killed client's thread sees through too. If it left an erase half done, the file system
 * above would fail for all its clients. One thread at a time may call it. */
#ifndef FLASH_PAUSE_H
#define FLASH_PAUSE_H

#include <patina.h>
#include <stdbool.h>

int pause_start(void);
void pause_until(patina_time_t deadline);

#endif
