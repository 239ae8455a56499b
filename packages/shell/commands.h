/* The built-in commands that look at the system, and those that act on it. */
#ifndef SHELL_COMMANDS_H
#define SHELL_COMMANDS_H

#include <shell.h>

shell_function_t shell_ps, shell_threads, shell_memory, shell_faults;
shell_function_t shell_restart, shell_reboot;

#endif
