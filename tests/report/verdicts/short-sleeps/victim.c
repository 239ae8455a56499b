#include "../task.h"
static void job(void) { spin(9990000); }
int main(void) { return periodic(job, 3, PATINA_MS(20)); }
