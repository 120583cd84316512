/* samples/measure.c: arguments and percentiles. */
#include "samples/measure.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int64_t parse_count(const char *text, const char *meaning, int64_t most)
{
    char *end;
    int64_t count = strtoll(text, &end, 10);
    if (*end || count < 1 || count > most) {
        fprintf(stderr, "%s: %s must be a whole number from 1 to %" PRId64 ", not \"%s\"\n",
                program_invocation_short_name, meaning, most, text);
        exit(2);
    }
    return count;
}

void out_of_memory(void)
{
    fprintf(stderr, "%s: out of memory; try a smaller size\n", program_invocation_short_name);
    exit(1);
}

static int compare_durations(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

int64_t median(int64_t *durations, size_t count)
{
    qsort(durations, count, sizeof *durations, compare_durations);
    return durations[count / 2];
}

void print_latencies(int64_t *durations, size_t count)
{
    int64_t middle = median(durations, count);
    int64_t p99 = durations[count * 99 / 100], p999 = durations[count * 999 / 1000];
    printf("p50_us=%.2f p99_us=%.2f p999_us=%.2f max_us=%.2f ", middle / 1e3, p99 / 1e3, p999 / 1e3,
           durations[count - 1] / 1e3);
}
