/* The commands that need `may_restart` and `may_reboot`. */
#include "commands.h"
#include <package.h>
#include <stdio.h>

int shell_restart(int count, char **words)
{
    if (count != 2) {
        printf("restart: give the name of one component\n");
        return 0;
    }
    const char *name = words[1];
    int error = patina_component_restart(name);
    if (error == -EPERM)
        printf("restart: '%s' is not in " PACKAGE_NAME "'s may_restart in the script\n", name);
    else if (error == -ENOENT)
        printf("restart: there is no component '%s'\n", name);
    else if (error == -ESRCH)
        printf("restart: '%s' is not running, and only another component starts it\n", name);
    else if (error == -EBUSY)
        printf("restart: '%s' is still ending; try again\n", name);
    else if (error)
        return error;
    else
        printf("restarting %s\n", name);
    return 0;
}

int shell_reboot(int count, char **words)
{
    if (count != 1)
        printf("%s: it takes no words; `restart NAME` is for one component\n", words[0]);
    else if (patina_system_reboot() == -EPERM)
        printf("%s: the script does not give " PACKAGE_NAME " may_reboot = true\n", words[0]);
    return 0;
}
