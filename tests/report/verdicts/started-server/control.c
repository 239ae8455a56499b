#include "../task.h"
static void job(void) { spin(99000); }
int main(void) { return periodic(job, 10, PATINA_MS(1)); }
