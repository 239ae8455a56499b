#include "server.h"

int main(void) { return count_inits(); }
