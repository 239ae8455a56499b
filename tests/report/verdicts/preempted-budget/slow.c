#include "../task.h"
static void job(void) { spin(1998000); }
int main(void) { return periodic(job, 3, PATINA_MS(20)); }
