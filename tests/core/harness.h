/* tests/core/harness.h: running a test as a goroutine on a heap of its own. */
#pragma once

#include <glib.h>
#include <tricolor.h>

#include "core/platform/basics.h"

/* The sanitizers map memory of their own, and take over the handling of faults. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool SANITIZED = true;
#else
constexpr bool SANITIZED = false;
#endif

/* TSan is slow to switch fibers, and a seeded run has one thread and so no race to find. */
#ifdef __SANITIZE_THREAD__
constexpr bool SEEKS_RACES = true;
#else
constexpr bool SEEKS_RACES = false;
#endif

struct cell {
    struct cell *next;
    int64_t value;
};

extern const struct tri_type cell_type;

/* `text` is like "procs=2 gogc=off". */
struct tri_settings settings_from(const char *text);
struct tri_heap *heap_with(const struct tri_settings *settings);
void run_with(const char *settings, tri_func *func, void *arg);

/* Adds a test that runs `func` under each of the settings, which are separated by |. */
void add_test(const char *path, const char *settings, tri_func *func);

/* In a subprocess, runs `func` and exits. In the parent, returns once that has happened. */
void trap(const char *settings, tri_func *func);

struct tri_stats stats(struct tri_g *g);
bool is_allocated(struct tri_g *g, const void *pointer);
struct cell *cell_new(struct tri_g *g, int64_t value);
struct cell *list_new(struct tri_g *g, size_t length); /* the head's value is length - 1 */
void make_garbage(struct tri_g *g, size_t bytes);

/* Sleeps until a counter that other Gs raise has reached `value`. */
void await_count(struct tri_g *g, const int *counter, int value);

void add_heap_tests(void);
void add_sched_tests(void);
void add_mark_tests(void);
void add_special_tests(void);
void add_pacer_tests(void);
void add_memory_tests(void);
void add_diagnostic_tests(void);
void add_mutator_tests(void);
void add_scan_tests(void);
void add_failure_tests(void);
void add_soak_tests(void);
