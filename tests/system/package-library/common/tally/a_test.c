/* If this file were not excluded, the linker would find this one first. */
int tally(void) { return -1; }
