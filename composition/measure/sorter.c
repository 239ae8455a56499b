/* Which sort has the better worst case for 32 readings? */
#include <patina.h>
#include <patina/measure.h>
#include <stdlib.h>

enum { READINGS = 32, SAMPLES = 500 };

static void insertion_sort(int *readings)
{
    for (int next = 1; next < READINGS; next++) {
        int reading = readings[next], place = next;
        for (; place > 0 && readings[place - 1] > reading; place--)
            readings[place] = readings[place - 1];
        readings[place] = reading;
    }
}

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void library_sort(int *readings) { qsort(readings, READINGS, sizeof *readings, compare); }

static int measure(const char *name, void (*sort)(int *))
{
    static uint64_t samples[SAMPLES];
    static int readings[READINGS];
    patina_series_t series;
    patina_measure_init(&series, samples, SAMPLES);
    do {
        for (int i = 0; i < READINGS; i++)
            readings[i] = rand() % 4096;
        patina_measure_start(&series);
        sort(readings);
    } while (patina_measure_stop(&series));
    return patina_measure_print(&series, name);
}

int main(void) { return measure("insertion_sort", insertion_sort) || measure("qsort", library_sort); }
