#ifndef RANGES_H
#define RANGES_H

/* Follows real numbers beside what the checker knows of them, and fails if one ever lies outside that. */
void try_ranges(unsigned rounds);

#endif
