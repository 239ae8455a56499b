/* A server that faults on request. */
#ifndef BENCH_FRAGILE_H
#define BENCH_FRAGILE_H

int fragile_crash(void);
int fragile_nothing(void);

#endif
