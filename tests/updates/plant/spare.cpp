#include "spare.h"
#include <patina.h>

static struct Answer {
    int value;
    Answer() : value(40 + (patina_time_current() > 0) * 2) {}
} answer;

int spare_answer() { return answer.value; }
int spare_confirm() { return patina_update_confirm(); }
