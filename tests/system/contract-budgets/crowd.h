#define SPINNERS 60
