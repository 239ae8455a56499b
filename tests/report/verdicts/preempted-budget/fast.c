#include "../task.h"
static void job(void) { spin(300); }
int main(void) { return periodic(job, 2000, PATINA_US(20)); }
