/* core/platform/os.c: memory and the clock on Linux. */
#include "core/platform/os.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void fatal(const char *message)
{
    (void)fprintf(stderr, "tricolor: %s\n", message);
    abort();
}

void *os_reserve(size_t bytes)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (start == MAP_FAILED)
        return nullptr;
    /* Where huge pages are the default, each stack and table would cost 2 MiB at first touch. */
    os_allow_huge_pages(start, bytes, false);
    return start;
}

void os_unreserve(void *start, size_t bytes)
{
    munmap(start, bytes);
}

void os_release(void *start, size_t bytes)
{
    /* This fails only on locked memory, and callers count on the zeros. */
    if (madvise(start, bytes, MADV_DONTNEED) != 0)
        __builtin_memset(start, 0, bytes);
}

void os_allow_huge_pages(void *start, size_t bytes, bool allow)
{
    madvise(start, bytes, allow ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

size_t os_untouched_prefix(void *start, size_t bytes)
{
    unsigned char resident[256];
    size_t page = os_page_size(), prefix = 0;
    while (prefix < bytes) {
        size_t pages = MIN((bytes - prefix) / page, sizeof resident);
        if (mincore((char *)start + prefix, pages * page, resident) != 0)
            return prefix;
        for (size_t i = 0; i < pages; i++, prefix += page)
            if (resident[i] & 1)
                return prefix;
    }
    return prefix;
}

size_t os_page_size(void)
{
    return (size_t)getpagesize();
}

uint64_t os_memory_size(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * os_page_size();
}

int os_cpu_count(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

int64_t os_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}
