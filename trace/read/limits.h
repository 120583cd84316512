/* trace/read/limits.h: what the reader promises about every event that it hands out.
 *
 * Besides these bounds: a word is in its vocabulary, a flag is 0 or 1, a real is finite, time
 * never falls, a batch stays within TRI_MAX_SLOTS, and text is UTF-8 without control characters.
 * An event that breaks a bound ends the reading as damage. */
#pragma once

enum {
    TRI_MAX_PS = 1024,
    TRI_MAX_PAGES = 1 << 27,      /* 1 TiB of addresses */
    TRI_MAX_SPAN_PAGES = 1 << 23, /* 64 GiB in one span or one scavenge */
    TRI_MAX_GLOBALS = 1 << 26,
    TRI_MAX_STACK_SLOTS = 1 << 24,
    TRI_MAX_OBLETS = 1 << 19,
    TRI_MAX_LINES = 1 << 20,
    TRI_MAX_TIME_BITS = 62, /* 146 years, so that sums and differences of times fit */
    /* Bitmap words or queue entries that events may handle: so many each on average, and more. */
    TRI_MAX_BULK_PER_EVENT = 512,
    TRI_BULK_ALLOWANCE = 1 << 25,
    TRI_MAX_STATE_GIB = 4, /* memory for one replay */
};
/* A G's number fits 32 bits. */
