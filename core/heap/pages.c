/* core/heap/pages.c: first-fit allocation of pages, and giving free ones back to the OS.
 *
 * Go's counterparts: runtime/mpagealloc.go and mpagecache.go. */
#include "core/platform/os.h"
#include "core/runtime.h"

enum {
    CHUNK_HUGE = 1,      /* may be backed by huge pages */
    CHUNK_WAS_DENSE = 2, /* at the end of the last generation */
    DENSE_PAGES = 496,
    CHUNK_BYTES = CHUNK_PAGES * PAGE_BYTES,
    CHUNK_WORDS = CHUNK_PAGES / 64,
};

/* Sets or clears a range of a bitmap, and returns how many of its bits were set. */
static size_t fill_range(uint64_t *bitmap, size_t first, size_t count, bool value)
{
    size_t were_set = 0;
    for (size_t end = first + count; first < end; first += 64 - first % 64) {
        uint64_t *word = &bitmap[first / 64], range = low_bits(end - first) << first % 64;
        were_set += count_bits(*word & range);
        *word = value ? *word | range : *word & ~range;
    }
    return were_set;
}

static bool is_dense(const struct pages *pages, size_t chunk)
{
    unsigned used = 0;
    for (size_t i = 0; i < CHUNK_WORDS; i++)
        used += count_bits(pages->used[chunk * CHUNK_WORDS + i]);
    return used >= DENSE_PAGES;
}

static void set_huge(struct pages *pages, size_t chunk, bool huge)
{
    /* The first chunk stays on small pages, so that a small heap is small and quick to make. */
    if (chunk == 0 || huge == (pages->chunk_flags[chunk] & CHUNK_HUGE))
        return;
    pages->chunk_flags[chunk] ^= CHUNK_HUGE;
    os_allow_huge_pages(pages->base + chunk * CHUNK_BYTES, CHUNK_BYTES, huge);
    /* A huge page may have made pages resident that were never allocated. */
    size_t unused = round_up(pages->frontier, 64), end = (chunk + 1) * CHUNK_PAGES;
    if (!huge && unused < end)
        os_release(pages->base + unused * PAGE_BYTES, (end - unused) * PAGE_BYTES);
}

static void grow(struct pages *pages, size_t end)
{
    for (; pages->mapped < end; store_relaxed(&pages->mapped, pages->mapped + CHUNK_PAGES)) {
        fill_range(pages->released, pages->mapped, CHUNK_PAGES, true);
        set_huge(pages, pages->mapped / CHUNK_PAGES, true);
    }
}

/* The lowest free run of `count` pages, which may reach past what is mapped; or 0. */
static size_t find_run(struct pages *pages, size_t count)
{
    size_t *hint = &pages->search_from[MIN(count, PAGE_CACHE_LIMIT)];
    size_t start = MAX(*hint, 1);
    for (size_t at = start; at - start < count && at < pages->mapped;) {
        uint64_t used = pages->used[at / 64];
        if (used & bit(at)) {
            at += run_length(used, at % 64);
            start = at;
        } else {
            at += run_length(~used, at % 64);
        }
    }
    if (count <= PAGE_CACHE_LIMIT)
        *hint = start;
    return start + count <= pages->limit ? start : 0;
}

static void note_free(struct pages *pages, size_t first)
{
    for (size_t length = 1; length <= PAGE_CACHE_LIMIT; length++)
        pages->search_from[length] =
            MIN(pages->search_from[length], sub_or_zero(first, length - 1));
}

static size_t take_run(struct pages *pages, size_t count, size_t *released)
{
    size_t first = find_run(pages, count);
    if (!first)
        return 0;
    grow(pages, first + count);
    fill_range(pages->used, first, count, true);
    *released = fill_range(pages->released, first, count, false);
    store_relaxed(&pages->frontier, MAX(pages->frontier, first + count));
    return first;
}

static void fill_cache(struct pages *pages, struct page_cache *cache)
{
    size_t first = find_run(pages, 1);
    if (!first)
        return;
    grow(pages, first + 1);
    size_t word = first / 64;
    uint64_t free = ~pages->used[word] & ~low_bits(first % 64);
    *cache = (struct page_cache){word * 64, free, pages->released[word] & free};
    pages->used[word] |= free;
    pages->released[word] &= ~free;
    store_relaxed(&pages->frontier, MAX(pages->frontier, cache->first + 64));
}

static size_t take_cached(struct page_cache *cache, size_t count, size_t *released)
{
    uint64_t starts = cache->free;
    for (size_t i = 1; i < count; i++)
        starts &= cache->free >> i;
    if (!starts)
        return 0;
    uint64_t run = low_bits(count) << lowest_bit(starts);
    *released = count_bits(cache->released & run);
    cache->free &= ~run;
    cache->released &= ~run;
    return cache->first + lowest_bit(starts);
}

size_t pages_alloc(struct tri_p *p, size_t count, bool *zeroed)
{
    struct pages *pages = &p->heap->pages;
    struct page_cache *cache = &p->cache.page_cache;
    /* A directed heap is watched: its spans should lie side by side, whichever P made them. */
    bool cached = count < PAGE_CACHE_LIMIT && !is_directed(p->heap);
    size_t released = 0, growth = 0;
    size_t first = cached ? take_cached(cache, count, &released) : 0;
    if (!first) {
        lock(&pages->lock);
        size_t mapped = pages->mapped;
        if (cached && !cache->free) {
            fill_cache(pages, cache);
            first = take_cached(cache, count, &released);
        }
        if (!first)
            first = take_run(pages, count, &released);
        growth = pages->mapped - mapped;
        unlock(&pages->lock);
    }
    if (!first)
        return 0;
    add_relaxed(&pages->in_use, count);
    if (released) {
        add_relaxed(&pages->unreleased, released);
        scavenge_for_allocation(p, growth);
    }
    *zeroed = released == count;
    return first;
}

void pages_free(struct pages *pages, size_t first, size_t count)
{
    fill_range(pages->used, first, count, false);
    note_free(pages, first);
    pages->scavenge_below = MAX(pages->scavenge_below, first + count);
    sub_relaxed(&pages->in_use, count);
}

void page_cache_flush(struct tri_p *p)
{
    struct pages *pages = &p->heap->pages;
    struct page_cache *cache = &p->cache.page_cache;
    if (!cache->free)
        return;
    lock(&pages->lock);
    pages->used[cache->first / 64] &= ~cache->free;
    pages->released[cache->first / 64] |= cache->released;
    note_free(pages, cache->first + lowest_bit(cache->free));
    pages->scavenge_below = MAX(pages->scavenge_below, cache->first + 64);
    unlock(&pages->lock);
    *cache = (struct page_cache){};
}

/* A chunk that was nearly full when marking ended will probably fill again, and releasing part of
 * it would break up its huge pages. */
void pages_new_generation(struct pages *pages)
{
    for (size_t chunk = 0; chunk < pages->mapped / CHUNK_PAGES; chunk++) {
        pages->chunk_flags[chunk] &= (uint8_t)~CHUNK_WAS_DENSE;
        if (is_dense(pages, chunk)) {
            pages->chunk_flags[chunk] |= CHUNK_WAS_DENSE;
            set_huge(pages, chunk, true);
        }
    }
}

/* The free, unreleased pages of a word, in groups that make up whole pages of the OS. */
static uint64_t releasable(const struct pages *pages, size_t word, size_t group)
{
    uint64_t free = ~pages->used[word] & (word ? UINT64_MAX : ~UINT64_C(1)), whole = 0;
    uint64_t unreleased = free & ~pages->released[word];
    if (group == 1)
        return unreleased;
    for (size_t i = 0; i < 64; i += group) {
        uint64_t members = low_bits(group) << i;
        if ((free & members) == members && unreleased & members)
            whole |= members;
    }
    return whole;
}

/* Finds the highest run to release, of about `most` pages at most, and returns its length. */
static size_t find_releasable(struct pages *pages, size_t most, bool even_dense, size_t *first)
{
    size_t group = divide_up(os_page_size(), PAGE_BYTES);
    bool skipped = false;
    for (size_t word = divide_up(pages->scavenge_below, 64); word-- > 0;) {
        uint64_t candidates = releasable(pages, word, group);
        size_t chunk = word / CHUNK_WORDS;
        if (!candidates) {
            if (!skipped)
                pages->scavenge_below = word * 64;
        } else if (!even_dense &&
                   (pages->chunk_flags[chunk] & CHUNK_WAS_DENSE || is_dense(pages, chunk))) {
            skipped = true;
        } else {
            size_t end = bit_length(candidates),
                   run = end - bit_length(~candidates & low_bits(end));
            size_t length = round_up(MIN(run, most), group);
            *first = word * 64 + end - length;
            return length;
        }
    }
    return 0;
}

size_t pages_scavenge(struct tri_p *p, size_t count, bool background, bool even_dense)
{
    struct pages *pages = &p->heap->pages;
    size_t done = 0, first, length;
    lock(&pages->lock);
    while (done < count && (length = find_releasable(pages, count - done, even_dense, &first))) {
        /* The pages count as used during the system call, so that the lock can be let go. */
        fill_range(pages->used, first, length, true);
        set_huge(pages, first / CHUNK_PAGES, false);
        unlock(&pages->lock);
        os_release(pages->base + first * PAGE_BYTES, length * PAGE_BYTES);
        RECORD(p, SCAVENGE, first, length, background);
        lock(&pages->lock);
        fill_range(pages->used, first, length, false);
        note_free(pages, first);
        sub_relaxed(&pages->unreleased, length - fill_range(pages->released, first, length, true));
        done += length;
    }
    unlock(&pages->lock);
    return done;
}
