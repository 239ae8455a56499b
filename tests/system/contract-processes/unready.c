#include <patina.h>

int patina_init(void) { return -1; }
int main(void) { return 0; }
