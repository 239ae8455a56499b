#include <uart/cmsdk.h>
