/* core/platform/os.h: what the collector asks of Linux, threads aside. */
#pragma once

#include "core/platform/basics.h"

/* Zeroed address space that costs memory only where it is touched. nullptr on failure. */
void *os_reserve(size_t bytes);
void os_unreserve(void *start, size_t bytes);

/* Gives back whole OS pages, which then read as zero. */
void os_release(void *start, size_t bytes);
void os_allow_huge_pages(void *start, size_t bytes, bool allow);

/* How many bytes at the start of a page-aligned range have no memory behind them. */
size_t os_untouched_prefix(void *start, size_t bytes);

size_t os_page_size(void);
uint64_t os_memory_size(void);
int os_cpu_count(void);
int64_t os_now(void);
