/* These run in the shell, with its rights. */
#include "sensor.h"
#include <errno.h>
#include <shell.h>
#include <stdlib.h>

static int rate(int count, char **words)
{
    return count == 2 ? sensor_set_rate(strtoul(words[1], NULL, 10)) : -EINVAL;
}
SHELL_COMMAND("rate", "N sets the sensor's samples a second", rate)

static int crash(int count, char **words)
{
    (void)words;
    return count == 1 ? sensor_crash() : -EINVAL;
}
SHELL_COMMAND("crash", "makes the sensor fault", crash)
