/* Reads lines, splits them into words, and runs their commands. */
#include "commands.h"
#include "editor.h"
#include <package.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_WORDS 16

/* A list of macros, and no table of pointers, so that `patina report` can follow the calls. */
#define BUILT_IN(COMMAND)                                                                                    \
    COMMAND("help", "lists the commands", help)                                                              \
    COMMAND("ps", "[NAME...] shows components: their state, restarts and share of the CPU", shell_ps)        \
    COMMAND("threads", "[NAME...] shows threads, and the most bytes of stack that each used", shell_threads) \
    COMMAND("memory", "[NAME...] shows the bytes that each component uses of its quota", shell_memory)       \
    COMMAND("faults", "[NAME...] shows each component's latest faults", shell_faults)                        \
    COMMAND("restart", "NAME ends a component's run, and begins another", shell_restart)                     \
    COMMAND("reboot", "resets the chip", shell_reboot)                                                       \
    COMMAND("exit", "ends the shell", leave)

#define DESCRIBE(name, help, function) {name, help, NULL, NULL},
static struct shell_command built_in[] = {BUILT_IN(DESCRIBE)};

/* By name. */
static struct shell_command *commands;

/* Where that command is, or would be. */
static struct shell_command **place_of(const char *name)
{
    struct shell_command **place = &commands;
    while (*place && strcmp((*place)->name, name) < 0)
        place = &(*place)->next;
    return place;
}

static struct shell_command *find(const char *name)
{
    struct shell_command *command = *place_of(name);
    return command && strcmp(command->name, name) == 0 ? command : NULL;
}

void shell_add(struct shell_command *command)
{
    struct shell_command **place = place_of(command->name), *namesake = find(command->name);
    command->next = namesake ? namesake->next : *place;
    *place = command;
}

static int help(int count, char **words)
{
    (void)count, (void)words;
    for (const struct shell_command *command = commands; command; command = command->next)
        printf("%-8s %s\n", command->name, command->help);
    return 0;
}

static int leave(int count, char **words)
{
    (void)count, (void)words;
    exit(0);
}

/* In place. Spaces between double quotes belong to the word. Gives null, or what is wrong. */
static const char *split(char *line, char **words, int *count)
{
    for (*count = 0; *(line += strspn(line, " ")) != '\0'; ++*count) {
        if (*count == MOST_WORDS)
            return "the line has too many words";
        char *end = words[*count] = line;
        bool is_quoted = false;
        for (; *line != '\0' && (is_quoted || *line != ' '); line++) {
            if (*line == '"')
                is_quoted = !is_quoted;
            else
                *end++ = *line;
        }
        if (is_quoted)
            return "a quote is not closed";
        line += *line != '\0';
        *end = '\0';
    }
    words[*count] = NULL;
    return NULL;
}

static int run_built_in(int count, char **words)
{
#define RUN_IF_NAMED(name, help, function)                                                                   \
    if (strcmp(words[0], name) == 0)                                                                         \
        return function(count, words);
    BUILT_IN(RUN_IF_NAMED)
    return -ENOENT;
}

/* A script names this function in `indirect_calls`. */
static int shell_run_added(const struct shell_command *command, int count, char **words)
{
    return command->run(count, words);
}

static void run(char *line)
{
    char *words[MOST_WORDS + 1];
    int count;
    const char *mistake = split(line, words, &count);
    if (mistake)
        printf("%s\n", mistake);
    if (mistake || count == 0)
        return;
    const struct shell_command *command = find(words[0]);
    if (!command) {
        printf("there is no command '%s'; `help` lists them\n", words[0]);
        return;
    }
    int result = command->run ? shell_run_added(command, count, words) : run_built_in(count, words);
    patina_io_end_line();
    if (result < 0 && result > -__ELASTERROR)
        printf("%s: %s\n", command->name, strerror(-result));
    else if (result != 0)
        printf("%s: status %d\n", command->name, result);
}

int main(void)
{
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) {
        if (!find(built_in[i].name))
            shell_add(&built_in[i]);
    }
    static char line[SHELL_LINE_BYTES + 1];
    for (;;) {
        int error = shell_read_line(line);
        if (error == -EPERM) {
            printf("the script does not give " PACKAGE_NAME " stdin = true, so nobody can type\n");
            return 1;
        }
        if (error == -E2BIG)
            printf("the line is longer than %d bytes, and was not run\n", SHELL_LINE_BYTES);
        else if (!error)
            run(line);
    }
}
