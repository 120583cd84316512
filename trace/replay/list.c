/* trace/replay/list.c: a queue or stack of numbers that states share. */
#include "trace/replay/list.h"

#include <glib.h>

#include "trace/replay/block.h"

/* A longer list would not fit a block. The limit on a replay's memory comes into force near it. */
enum { FIRST_CAPACITY = 8, MAX_CAPACITY = 1 << 28 };

static size_t bytes_for(size_t capacity)
{
    return sizeof(struct tri_list) + capacity * sizeof(uint64_t);
}

void tri_list_append(struct tri_list **place, uint64_t item)
{
    struct tri_list *list = *place =
        *place ? tri_block_own(*place) : tri_block_new(bytes_for(FIRST_CAPACITY), 0);
    size_t end = list->head + list->length;
    if (bytes_for(end) == tri_block_header(list)->bytes) {
        if (list->head >= list->length) {
            memcpy(list->items, list->items + list->head, list->length * sizeof item);
            list->head = 0;
        } else if (end < MAX_CAPACITY) {
            list = *place = tri_block_copy(list, bytes_for(2 * end));
        } else {
            return;
        }
    }
    list->items[list->head + list->length++] = item;
}

void tri_list_drop_back(struct tri_list **place, size_t count)
{
    if (!*place)
        return;
    struct tri_list *list = *place = tri_block_own(*place);
    list->length -= (uint32_t)MIN(count, list->length);
}

void tri_list_drop_front(struct tri_list **place, size_t count)
{
    count = MIN(count, tri_list_length(*place));
    tri_list_drop_back(place, count);
    if (*place)
        (*place)->head += (uint32_t)count;
}

void tri_list_clear(struct tri_list **place)
{
    tri_block_unref(*place);
    *place = nullptr;
}
