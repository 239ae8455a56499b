/* The commands that need `may_inspect`. Each takes the names of components, or shows all. */
#include "commands.h"
#include <package.h>
#include <stdio.h>
#include <string.h>

#define NANOSECONDS_PER_SECOND 1000000000u

typedef void row_printer(unsigned index, const patina_component_info_t *component);

static int name_width;

static bool is_among(const char *name, int count, char **words)
{
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], name) == 0)
            return true;
    }
    return count == 1;
}

static bool exists(const char *name)
{
    patina_component_info_t component;
    for (unsigned index = 0; patina_inspect_component(index, &component) == 0; index++) {
        if (strcmp(component.name, name) == 0)
            return true;
    }
    return false;
}

/* False, with the reason printed, if there can be no table. */
static bool prepare(int count, char **words)
{
    patina_component_info_t component;
    if (patina_inspect_component(0, &component) == -EPERM) {
        printf("%s: the script does not give " PACKAGE_NAME " may_inspect = true\n", words[0]);
        return false;
    }
    for (int i = 1; i < count; i++) {
        if (!exists(words[i])) {
            printf("%s: there is no component '%s'\n", words[0], words[i]);
            return false;
        }
    }
    name_width = (int)strlen("COMPONENT");
    for (unsigned index = 0; patina_inspect_component(index, &component) == 0; index++) {
        int width = (int)strlen(component.name);
        name_width = width > name_width ? width : name_width;
    }
    return true;
}

static void print_table(const char *headings, row_printer *print_row, int count, char **words)
{
    patina_component_info_t component;
    printf("%-*s  %s\n", name_width, "COMPONENT", headings);
    for (unsigned index = 0; patina_inspect_component(index, &component) == 0; index++) {
        if (is_among(component.name, count, words))
            print_row(index, &component);
    }
}

/* In tenths of a percent. */
static unsigned per_mille(uint64_t part, uint64_t whole)
{
    uint64_t share = whole > 1000 ? (part + whole / 2000) / (whole / 1000) : 0;
    return share < 1000 ? (unsigned)share : 1000;
}

/* All at one time, since printing takes long. */
static struct {
    patina_time_t time, span;
    struct {
        patina_time_t cpu_time;
        unsigned share; /* since the sample before */
    } of[PACKAGE_COMPONENT_COUNT];
} sample;

static void take_sample(void)
{
    patina_time_t now = patina_time_current();
    sample.span = now - sample.time;
    sample.time = now;
    patina_component_info_t component;
    for (unsigned index = 0; patina_inspect_component(index, &component) == 0; index++) {
        patina_time_t used = patina_time_sub(component.cpu_time, sample.of[index].cpu_time);
        sample.of[index].share = per_mille(used, sample.span);
        sample.of[index].cpu_time = component.cpu_time;
    }
}

static void print_state(unsigned index, const patina_component_info_t *component)
{
    static const char *const names[] = {"idle", "starting", "running", "restarting", "ending", "ended"};
    char state[sizeof "ended (-2147483648)"];
    snprintf(state, sizeof state, component->state == PATINA_COMPONENT_IS_ENDED ? "%s (%d)" : "%s",
             names[component->state], component->status);
    unsigned share = sample.of[index].share;
    printf("%-*s  %-11s  %8u  %6u  %3u.%u%%\n", name_width, component->name, state, component->restarts,
           component->faults, share / 10, share % 10);
}

static unsigned long seconds_of(patina_time_t time) { return (unsigned long)(time / NANOSECONDS_PER_SECOND); }
static unsigned long microseconds_of(patina_time_t time)
{
    return (unsigned long)(time % NANOSECONDS_PER_SECOND / 1000);
}

int shell_ps(int count, char **words)
{
    if (!prepare(count, words))
        return 0;
    take_sample();
    print_table("STATE        RESTARTS  FAULTS     CPU", print_state, count, words);
    printf("CPU over the last %lu.%03lu s; up for %lu s\n", seconds_of(sample.span),
           microseconds_of(sample.span) / 1000, seconds_of(sample.time));
    return 0;
}

static void print_threads(unsigned index, const patina_component_info_t *component)
{
    static const char *const names[] = {"running", "ready", "waiting", "suspended", "ended"};
    patina_thread_info_t thread;
    int error;
    for (unsigned place = 0; (error = patina_inspect_thread(index, place, &thread)) != -ENOENT; place++) {
        if (!error && thread.state != PATINA_THREAD_IS_ENDED)
            printf("%-*s  %6u  %-9s  %8u  %10zu  %6zu\n", name_width, component->name, place,
                   names[thread.state], thread.priority, thread.stack_used, thread.stack_size);
    }
}

int shell_threads(int count, char **words)
{
    if (prepare(count, words))
        print_table("THREAD  STATE      PRIORITY  STACK USED      OF", print_threads, count, words);
    return 0;
}

static void print_memory(unsigned index, const patina_component_info_t *component)
{
    (void)index;
    printf("%-*s  %9zu  %9zu\n", name_width, component->name, component->memory_used,
           component->memory_quota);
}

int shell_memory(int count, char **words)
{
    if (prepare(count, words))
        print_table("     USED      QUOTA", print_memory, count, words);
    return 0;
}

static void print_faults(unsigned index, const patina_component_info_t *component)
{
    patina_fault_info_t fault;
    for (unsigned age = 0; patina_inspect_fault(index, age, &fault) == 0; age++)
        printf("%-*s  %6lu.%06lu  0x%08lx  %s\n", name_width, component->name, seconds_of(fault.time),
               microseconds_of(fault.time), (unsigned long)fault.pc, fault.cause);
}

int shell_faults(int count, char **words)
{
    if (prepare(count, words))
        print_table("         TIME  PC          CAUSE", print_faults, count, words);
    return 0;
}
