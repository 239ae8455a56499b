#include "worker.h"
#include <errno.h>
#include <shell.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int order(int count, char **words)
{
    static const char *const names[] = {"rest", "log", "crash", "spin", "grow"};
    for (enum order each = ORDER_NONE; count > 1 && each <= ORDER_GROW; each++) {
        if (strcmp(words[1], names[each]) == 0)
            return worker_order(each, count > 2 ? strtoul(words[2], NULL, 10) : 0);
    }
    return -EINVAL;
}
SHELL_COMMAND("order", "WHAT [MILLISECONDS] gives the worker an order", order)

static int say(int count, char **words)
{
    for (int i = 1; i < count; i++)
        printf("<%s>", words[i]);
    return 0;
}
SHELL_COMMAND("say", "prints its words, and no line end", say)

static int ask(int count, char **words)
{
    char line[40];
    printf("%s? ", words[count - 1]);
    return fgets(line, sizeof line, stdin) ? (int)strlen(line) : -EIO;
}
SHELL_COMMAND("ask", "reads a line, and gives its length", ask)
