/* trace/replay/list.h: a queue or stack of numbers that states share. nullptr is the empty list. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct tri_list {
    uint32_t head, length;
    uint64_t items[];
};

static inline size_t tri_list_length(const struct tri_list *list)
{
    return list ? list->length : 0;
}

/* 0 if there is no such item. */
static inline uint64_t tri_list_at(const struct tri_list *list, size_t index)
{
    return index < tri_list_length(list) ? list->items[list->head + index] : 0;
}

static inline uint64_t tri_list_last(const struct tri_list *list)
{
    return tri_list_at(list, tri_list_length(list) - 1);
}

/* For whoever applies events. Each copies a shared list first. */
void tri_list_append(struct tri_list **place, uint64_t item);
void tri_list_drop_front(struct tri_list **place, size_t count);
void tri_list_drop_back(struct tri_list **place, size_t count);
void tri_list_clear(struct tri_list **place);
