#include <patina.h>

int main(void) { return 3 + (int)patina_process_restarts(); }
