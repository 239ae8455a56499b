#include "../task.h"
static void job(void) { spin(190000); }
int main(void) { return periodic(job, 1, PATINA_MS(20)); }
