/* tests/bench/boehm/twins.h: the work of each program in samples/, on the Boehm collector. */
#pragma once

#define GC_THREADS
#include <gc/gc.h>

#include "samples/measure.h"

#define NEW(type) ((type *)need(GC_MALLOC(sizeof(type))))

struct tree {
    struct tree *left, *right;
};

struct list {
    struct list *next;
    int64_t value;
};

extern int64_t request_count;

int64_t now_ns(void);
void *new_zeroed_bytes(size_t size);
struct tree *tree_new(int64_t depth);
struct list *list_new(int64_t length);

/* These build a heap and return its root. */
void *build_graph(int64_t count);
void *build_table(int64_t count);
void *build_parked(int64_t count);

void run_trees(int64_t depth);
void run_cache(int64_t size);
