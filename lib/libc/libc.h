/* What mends and completes picolibc.
 *
 *   system/     is what picolibc asks of a system, and is built with lib/patina
 *   replace/    goes into objects, which the linker meets before picolibc's archive
 *   fallback/   goes into an archive, which it searches last
 *   include/    comes before picolibc's headers, and after an application's own
 *
 * Every standard name is weak, so an application that defines one keeps its own. */
#ifndef LIBC_H
#define LIBC_H

#include <base/compiler.h>
#include <stdint.h>

/* Prints the cause on a line, and aborts. */
_Noreturn void patina_libc_fail(const char *cause);

/* Advances a state of the rand48 family, or the shared one if it is null, and gives its 48 bits. */
uint64_t patina_libc_next48(unsigned short state[3]);

#endif
