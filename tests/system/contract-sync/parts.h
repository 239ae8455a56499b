#include "../check.h"

void test_mutexes(void);
void test_chains(void);
void test_semaphores(void);
void test_blockpoints(void);
