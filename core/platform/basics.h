/* core/platform/basics.h: arithmetic, bits, atomics and assertions for the whole collector. */
#pragma once

#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN and MAX, which evaluate an argument twice */

constexpr uint64_t KIB = UINT64_C(1) << 10;
constexpr uint64_t MIB = UINT64_C(1) << 20;
constexpr int64_t MICROSECOND = 1000;
constexpr int64_t MILLISECOND = 1000000;
constexpr int64_t SECOND = 1000000000;
constexpr int64_t NEVER = INT64_MAX;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define CACHE_ALIGNED __attribute__((aligned(64)))

/* Hot code is written once, with constant arguments that each caller's copy folds away. */
#define TEMPLATE [[gnu::always_inline]] static inline

/* A second copy for processors with POPCNT and BMI, chosen at load time. The sanitizers are not
 * yet running when that choice is made. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
#define HOT [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define HOT
#endif

/* Atomics on ordinary fields, which code that has stopped the world may also access plainly.
 * Relaxed is for counters and hints, which publish nothing. */
#define load_relaxed(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define load_acquire(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define load_seq_cst(place) __atomic_load_n(place, __ATOMIC_SEQ_CST)
#define store_relaxed(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#define store_release(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define store_seq_cst(place, value) __atomic_store_n(place, value, __ATOMIC_SEQ_CST)
#define add_relaxed(place, value) __atomic_add_fetch(place, value, __ATOMIC_RELAXED)
#define sub_relaxed(place, value) __atomic_sub_fetch(place, value, __ATOMIC_RELAXED)
#define add_seq_cst(place, value) __atomic_add_fetch(place, value, __ATOMIC_SEQ_CST)
#define sub_seq_cst(place, value) __atomic_sub_fetch(place, value, __ATOMIC_SEQ_CST)
#define fetch_or_seq_cst(place, bits) __atomic_fetch_or(place, bits, __ATOMIC_SEQ_CST)
#define fetch_and_seq_cst(place, bits) __atomic_fetch_and(place, bits, __ATOMIC_SEQ_CST)
#define swap_seq_cst(place, value) __atomic_exchange_n(place, value, __ATOMIC_SEQ_CST)
#define cas_seq_cst(place, expected, value) \
    __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

/* Misuse that no caller could recover from, or a broken invariant: says so and aborts. */
[[noreturn]] void fatal(const char *message);
#define REQUIRE(condition, message) (UNLIKELY(!(condition)) ? fatal(message) : (void)0)

#define FOR_EACH_BIT(index, bits)                                    \
    for (uint64_t index##_left = (bits), index;                      \
         index##_left && ((index) = lowest_bit(index##_left), true); \
         index##_left &= index##_left - 1)

/* Takes a cache line from other cores ahead of an atomic operation, which could not overlap that
 * wait with any other. Every x86-64 has PREFETCHW or ignores it, but compilers do not assume so. */
static inline void prefetch_to_write(const void *place)
{
#ifdef __x86_64__
    __asm__ volatile("prefetchw (%0)" : : "r"(place));
#else
    __builtin_prefetch(place, 1);
#endif
}

static inline uint64_t bit(uint64_t index)
{
    return UINT64_C(1) << (index % 64);
}

static inline uint64_t low_bits(uint64_t count)
{
    return count >= 64 ? UINT64_MAX : bit(count) - 1;
}

static inline unsigned lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

static inline unsigned bit_length(uint64_t bits)
{
    return bits ? 64 - (unsigned)__builtin_clzll(bits) : 0;
}

static inline unsigned count_bits(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

/* How many set bits lie in a row from `start`. */
static inline unsigned run_length(uint64_t bits, unsigned start)
{
    uint64_t clear = ~(bits >> start);
    return clear ? lowest_bit(clear) : 64;
}

static inline uint64_t sub_or_zero(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

static inline uint64_t divide_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit;
}

static inline uint64_t round_up(uint64_t value, uint64_t unit)
{
    return divide_up(value, unit) * unit;
}

/* One step of splitmix64, for hashes and for random numbers. */
static inline uint64_t mix(uint64_t state, uint64_t value)
{
    uint64_t z = (state ^ value) + UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static inline uint64_t next_random(uint64_t *state)
{
    return mix(0, *state += UINT64_C(0x9e3779b97f4a7c15));
}
