/* trace/replay/block.h: reference-counted memory that is copied before it is changed.
 *
 * A state is a tree of blocks. A block begins with some number of pointers to other blocks, or
 * nullptr, and goes on with plain data. That is all that copying, freeing and comparing need to
 * know.
 *
 * Invariant [unshared-before-write]: a block is written only through a path of blocks that each
 * have one reference. So keeping a state is one increment, a step copies only the path to what it
 * changes, and threads share states without locks. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

struct tri_block_header {
    _Atomic uint32_t references;
    uint32_t children;
    uint32_t bytes;
    uint32_t tag; /* the owner's to use */
};

static inline struct tri_block_header *tri_block_header(const void *block)
{
    return (struct tri_block_header *)block - 1;
}

void *tri_block_new(size_t bytes, size_t children); /* zeroed */

/* These three accept nullptr. */
void *tri_block_ref(const void *block);
void tri_block_unref(const void *block);
bool tri_block_equal(const void *a, const void *b);

/* Gives up one reference to `block` for a private copy, lengthened with zeros to `bytes`. */
void *tri_block_copy(void *block, size_t bytes);

static inline bool tri_block_is_shared(const void *block)
{
    /* Acquire, paired with tri_block_unref(): the last other holder has finished reading. */
    return atomic_load_explicit(&tri_block_header(block)->references, memory_order_acquire) > 1;
}

/* `block` if nobody else holds it, or else a copy to use in its place. */
static inline void *tri_block_own(void *block)
{
    return tri_block_is_shared(block) ? tri_block_copy(block, tri_block_header(block)->bytes)
                                      : block;
}

/* Bytes of blocks that this thread has made, less those it has freed. */
int64_t tri_block_balance(void);
