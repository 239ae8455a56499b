/* The C library's functions, against a rival that calls them too, or kills the caller. */
#include "arena.h"
#include "race.h"
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio-bufio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Of a chunk, beyond the bytes that were asked for. */
#define OVERHEAD 16

static patina_semaphore_t victim_has_lock;
static patina_thread_t victim;
static void *volatile block;

void races_init(void)
{
    OK(patina_semaphore_create(&victim_has_lock, 0, 1));
    arena_init();
}

static void kill_actor(void) { OK(patina_thread_kill(actor)); }
static void nothing(void) {}

/* ---- The heap ---- */

static void allocate_part_of_hole(void) { block = malloc(BLOCK + 8); }
static void allocate_new(void) { block = malloc(4 * BLOCK); }
static void allocate_aligned(void) { block = aligned_alloc(32, BLOCK); }
static void free_between_holes(void) { free(blocks.between_holes); }
static void grow_into_hole(void) { block = realloc(blocks.between_holes, 2 * BLOCK); }
static void grow_at_end(void) { block = realloc(blocks.last, 2 * BLOCK); }
static void grow_by_moving(void) { block = realloc(blocks.between_holes, 6 * BLOCK); }

static void allocate_and_free(void)
{
    char *volatile own = malloc(BLOCK);
    CHECK(own);
    free(own);
}

static void heap_is_whole(void) { arena_audit(0); }
static void heap_lacks_one_block(void) { arena_audit(9 * BLOCK + 2 * OVERHEAD); }

static void let_actor_in(void) { OK(patina_semaphore_give(&victim_has_lock)); }

static int run_victim(void *)
{
    before_growing = let_actor_in;
    allocate_new();
    return patina_thread_sleep_until(PATINA_FOREVER);
}

static void catch_victim_in_malloc(void)
{
    arena_restore();
    victim = spawn(run_victim, NULL, BELOW_ACTOR);
    OK(patina_semaphore_take(&victim_has_lock));
}

static void kill_victim(void) { OK(patina_thread_kill(victim)); }

static void victim_ends(void)
{
    kill_victim();
    EXPECT(join(victim), PATINA_STATUS_KILLED);
    arena_audit(4 * BLOCK + OVERHEAD);
}

/* ---- Buffered streams ---- */

static char stream_buffer[3]; /* the last byte is not the stream's */
static struct __file_bufio stream_state;
static FILE *const stream = (FILE *)&stream_state;
static char next_byte, last_written;

static ssize_t give_two(int, void *to, size_t)
{
    for (int i = 0; i < 2; i++)
        ((char *)to)[i] = next_byte++;
    return 2;
}

static ssize_t take_all(int, const void *from, size_t count)
{
    last_written = ((const char *)from)[count - 1];
    return (ssize_t)count;
}

static void open_stream(void)
{
    stream_state = (struct __file_bufio)FDEV_SETUP_BUFIO(3, stream_buffer, 2, give_two, take_all, NULL, NULL,
                                                         __SRD | __SWR, 0);
}

static void put(void) { EXPECT(fputc('a', stream), 'a'); }
static void get(void) { CHECK(fgetc(stream) > 'b'); }

static void nearly_fill_stream(void)
{
    open_stream();
    put();
}

static void use_up_stream(void)
{
    open_stream();
    next_byte = 'a';
    EXPECT(fgetc(stream), 'a');
    EXPECT(fgetc(stream), 'b');
}

static void stream_stays_in_its_buffer(void)
{
    CHECK(fputc('z', stream) == 'z' && fflush(stream) == 0);
    CHECK(last_written == 'z' && stream_buffer[2] == 0);
}

/* ---- Atomics ---- */

struct triple {
    int a, b, c;
};

static _Atomic uint64_t counter;
static _Atomic struct triple triple;

static void reset_atomics(void)
{
    counter = UINT32_MAX;
    triple = (struct triple){1, 1, 1};
}

static void count(void) { counter += UINT32_MAX; }
static void both_counted(void) { CHECK(counter == 3ull * UINT32_MAX); }

static void advance_triple(void)
{
    struct triple seen = triple;
    do
        CHECK(seen.a == seen.b && seen.b == seen.c);
    while (
        !atomic_compare_exchange_weak(&triple, &seen, ((struct triple){seen.a + 1, seen.b + 1, seen.c + 1})));
}

static void both_advanced(void) { EXPECT(((struct triple){0} = triple).c, 3); }

static void change_atomics(void)
{
    count();
    triple = (struct triple){2, 2, 2};
}

static void atomics_are_whole(void)
{
    CHECK(counter == UINT32_MAX || counter == 2ull * UINT32_MAX);
    advance_triple();
}

/* ---- Shared state ---- */

static _Atomic unsigned long drawn;
static unsigned long two_draws;
static volatile int signals, kills;

static void draw(void) { drawn += (unsigned long)rand() + (unsigned long)lrand48(); }

static void seed(void)
{
    drawn = 0;
    srand(1);
    srand48(1);
}

static void draw_ahead(void)
{
    seed();
    draw();
    draw();
    two_draws = drawn;
    seed();
}

static void no_number_came_twice(void) { CHECK(drawn == two_draws); }

static void count_signal(int) { signals++; }

/* Where a signal without a handler goes. */
int kill(pid_t, int)
{
    kills++;
    return 0;
}

static void set_handler(void)
{
    signals = kills = 0;
    signal(SIGUSR1, count_signal);
}

static void raise_signal(void) { OK(raise(SIGUSR1)); }
static void handler_ran_once(void) { CHECK(signals == 1 && kills == 1); }

extern char **environ;

static void clear_environment(void)
{
    static char first[] = "A=1", second[] = "B=2", third[] = "C=3", *variables[4];
    memcpy(variables, (char *[]){first, second, third, NULL}, sizeof variables);
    environ = variables;
}

static void unset_first(void) { OK(unsetenv("A")); }

static void others_are_there_once(void)
{
    char **rest = environ + (environ[0][0] == 'A');
    CHECK(rest[0][0] == 'B' && rest[1][0] == 'C' && !rest[2]);
}

/* ---- Functions that share nothing ---- */

static int get_nothing(FILE *) { return _FDEV_EOF; }

static void put_back(void)
{
    FILE own = FDEV_SETUP_STREAM(NULL, get_nothing, NULL, _FDEV_SETUP_READ);
    EXPECT(ungetc('7', &own), '7');
    EXPECT(fgetc(&own), '7');
}

static void scan_all_kinds(void)
{
    char word[4];
    unsigned number;
    float real;
    EXPECT(sscanf("ab 1f -2.5", "%3s %x %f", word, &number, &real), 3);
    CHECK(strcmp(word, "ab") == 0 && number == 0x1F && real == -2.5f);
}

static void print_and_parse(void)
{
    char text[24], *end;
    EXPECT(snprintf(text, sizeof text, "%.2f %llx", 2.5, 1ull << 40), 16);
    CHECK(strtod(text, &end) == 2.5 && strtoull(end, NULL, 16) == 1ull << 40);
}

static void calculate(void)
{
    static volatile float half = 0.5f;
    static volatile double two = 2;
    CHECK(fabsf(sinf(half) - 0.47942554f) < 1e-6f && fabs(log(two) - 0.693147180559945) < 1e-14);
}

static int compare_bytes(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

static void split_and_sort(void)
{
    char text[] = "cab,d";
    char *first = strtok(text, ",");
    qsort(first, strlen(first), 1, compare_bytes);
    CHECK(strcmp(first, "abc") == 0 && strtok(NULL, ",") == text + 4);
}

static void convert_time(void)
{
    time_t now = 1000000000;
    CHECK(mktime(localtime(&now)) == now);
}

__attribute__((noinline)) static void spoil_and_jump(jmp_buf back)
{
    __asm__ volatile("vmov s16, s17, %0, %0\n vmov s30, s31, %0, %0" : : "r"(-1) : "d8", "d15");
    longjmp(back, 1);
}

/* Without the macro, as an archive calls it. */
__attribute__((noinline)) static void catch_jump(void)
{
    jmp_buf back;
    if (!(setjmp)(back))
        spoil_and_jump(back);
}

static void jump(void)
{
    static volatile uint32_t jumps;
    uint32_t value = ++jumps, first, last;
    __asm__ volatile("vmov s16, %0\n vmov s31, %0" : : "r"(value) : "d8", "d15");
    catch_jump();
    __asm__ volatile("vmov %0, s16\n vmov %1, s31" : "=r"(first), "=r"(last));
    CHECK(first == value && last == value);
}

/* The quick run goes through each instruction of the first three, and samples the others. */
const struct race races[] = {
    {"ungetc and fgetc, against the same", NULL, put_back, put_back, nothing},
    {"free, against kill", arena_restore, free_between_holes, kill_actor, heap_is_whole},
    {"atomic stores, against kill", reset_atomics, change_atomics, kill_actor, atomics_are_whole},
    {"malloc from a hole, against kill", arena_restore, allocate_part_of_hole, kill_actor,
     heap_lacks_one_block},
    {"malloc that grows the heap, against kill", arena_restore, allocate_new, kill_actor,
     heap_lacks_one_block},
    {"aligned_alloc, against kill", arena_restore, allocate_aligned, kill_actor, heap_lacks_one_block},
    {"realloc into a hole, against kill", arena_restore, grow_into_hole, kill_actor, heap_lacks_one_block},
    {"realloc at the end, against kill", arena_restore, grow_at_end, kill_actor, heap_lacks_one_block},
    {"realloc that moves, against kill", arena_restore, grow_by_moving, kill_actor, heap_lacks_one_block},
    {"kill of a thread in malloc, against kill", catch_victim_in_malloc, kill_victim, kill_actor,
     victim_ends},
    {"malloc and free, against the same", arena_restore, allocate_and_free, allocate_and_free, heap_is_whole},
    {"fputc that flushes, against kill", nearly_fill_stream, put, kill_actor, stream_stays_in_its_buffer},
    {"fgetc that refills, against kill", use_up_stream, get, kill_actor, get},
    {"64-bit atomic add, against the same", reset_atomics, count, count, both_counted},
    {"atomic struct, against the same", reset_atomics, advance_triple, advance_triple, both_advanced},
    {"rand and lrand48, against the same", draw_ahead, draw, draw, no_number_came_twice},
    {"raise, against the same", set_handler, raise_signal, raise_signal, handler_ran_once},
    {"sscanf, against the same", NULL, scan_all_kinds, scan_all_kinds, nothing},
    {"snprintf and strtod, against the same", NULL, print_and_parse, print_and_parse, nothing},
    {"sinf and log, against the same", NULL, calculate, calculate, nothing},
    {"strtok and qsort, against the same", NULL, split_and_sort, split_and_sort, nothing},
    {"localtime and mktime, against the same", NULL, convert_time, convert_time, nothing},
    {"setjmp and longjmp, against the same", NULL, jump, jump, nothing},
    {"unsetenv, against kill", clear_environment, unset_first, kill_actor, others_are_there_once},
};
const size_t race_count = COUNT_OF(races);
