#include "../../../sealed/seal.h"

void frame_forget_stack(struct frame *frame) { frame_set_stack(frame, 0, 0); }
