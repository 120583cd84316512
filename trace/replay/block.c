/* trace/replay/block.c: reference-counted memory that is copied before it is changed. */
#include "trace/replay/block.h"

#include <glib.h>

enum { MALLOC_OVERHEAD = 16 };

static thread_local int64_t balance;

int64_t tri_block_balance(void)
{
    return balance;
}

static int64_t cost(size_t bytes)
{
    return (int64_t)(sizeof(struct tri_block_header) + bytes + MALLOC_OVERHEAD);
}

/* Not calloc(), which bypasses glibc's per-thread cache. */
static void *allocate(size_t bytes, size_t children, uint32_t tag)
{
    struct tri_block_header *header = g_malloc(sizeof *header + bytes);
    *header = (struct tri_block_header){1, (uint32_t)children, (uint32_t)bytes, tag};
    balance += cost(bytes);
    return header + 1;
}

void *tri_block_new(size_t bytes, size_t children)
{
    return memset(allocate(bytes, children, 0), 0, bytes);
}

void *tri_block_ref(const void *block)
{
    if (block) /* Relaxed: the caller's own reference keeps the block alive. */
        atomic_fetch_add_explicit(&tri_block_header(block)->references, 1, memory_order_relaxed);
    return (void *)block;
}

void tri_block_unref(const void *block)
{
    if (!block)
        return;
    struct tri_block_header *header = tri_block_header(block);
    /* Release our reads to whoever next writes or frees the block; acquire the others'. */
    if (atomic_fetch_sub_explicit(&header->references, 1, memory_order_acq_rel) > 1)
        return;
    for (size_t i = 0; i < header->children; i++)
        tri_block_unref(((void *const *)block)[i]);
    balance -= cost(header->bytes);
    g_free(header);
}

void *tri_block_copy(void *block, size_t bytes)
{
    const struct tri_block_header *header = tri_block_header(block);
    void **copy = allocate(bytes, header->children, header->tag);
    memcpy(copy, block, header->bytes);
    memset((char *)copy + header->bytes, 0, bytes - header->bytes);
    for (size_t i = 0; i < header->children; i++)
        tri_block_ref(copy[i]);
    tri_block_unref(block);
    return copy;
}

bool tri_block_equal(const void *a, const void *b)
{
    if (a == b || !a || !b)
        return a == b;
    const struct tri_block_header *left = tri_block_header(a), *right = tri_block_header(b);
    if (left->bytes != right->bytes || left->children != right->children || left->tag != right->tag)
        return false;
    size_t data = left->children * sizeof(void *);
    if (memcmp((const char *)a + data, (const char *)b + data, left->bytes - data) != 0)
        return false;
    for (size_t i = 0; i < left->children; i++)
        if (!tri_block_equal(((void *const *)a)[i], ((void *const *)b)[i]))
            return false;
    return true;
}
