/* samples/workload.h: what the workloads share: their start, their report, and two shapes. */
#pragma once

#include <tricolor.h>

#include "samples/measure.h"

struct workload {
    void (*run)(struct tri_g *g, int64_t size);
    const char *size_meaning; /* such as "the depth" */
    int64_t default_size, max_size;
    bool forces_cycles;    /* GOGC is off */
    const char *collector; /* nullptr for the default */
    int64_t stack_size;    /* 0 for the default */
};

/* Runs it on two Ps, unless TRICOLOR_* variables say otherwise. Returns an exit status. */
int workload_main(const struct workload *workload, int argc, char **argv);

/* Starts a G and returns its id, or ends the program for want of memory. */
uint32_t start(struct tri_g *g, tri_func *func, void *arg);

struct tri_stats stats_of(struct tri_g *g);

/* Prints the median time of a forced cycle, and how many objects the last one marked. */
void time_forced_cycles(struct tri_g *g);

struct tree {
    struct tree *left, *right;
};

/* A full binary tree of 2^(depth + 1) - 1 nodes, children allocated first. */
struct tree *tree_new(struct tri_g *g, int64_t depth);

struct list {
    struct list *next;
    int64_t value;
};

struct list *list_new(struct tri_g *g, int64_t length);
