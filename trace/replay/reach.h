/* trace/replay/reach.h: roots and reachability, from a state at graph detail. */
#pragma once

#include "trace/replay/state.h"

enum tri_holder {
    TRI_HELD_BY_OBJECT,   /* owner: the object; index: the word */
    TRI_HELD_BY_GLOBAL,   /* index: the global */
    TRI_HELD_BY_STACK,    /* owner: the G; index: the slot */
    TRI_HELD_BY_REGISTER, /* owner: the G; index: an enum tri_register */
    TRI_HELD_BY_SPECIAL,  /* owner: the special, attached or queued */
};

/* A pointer, and where it lies. */
struct tri_link {
    enum tri_holder holder;
    uint64_t owner, index, target;
};

/* Visits each root that is not nil: globals, then Gs, then specials. What an object with a
 * finalizer points to counts as held by that special. */
typedef void tri_link_visitor(const struct tri_link *link, void *data);
void tri_visit_roots(const struct tri_state *state, tri_link_visitor *visit, void *data);

/* Up to `most` struct tri_link that point to the object, roots first. Searches the whole heap. */
GArray *tri_links_to(const struct tri_state *state, uint64_t object, unsigned most);

/* One breadth-first search from the roots. A freed object that is pointed to counts as reached. */
struct tri_reach *tri_reach_new(const struct tri_state *state);
void tri_reach_free(struct tri_reach *reach);

/* Whether it holds for another state of the same recording too. Takes constant time. */
bool tri_reach_is_current(const struct tri_reach *reach, const struct tri_state *state);

bool tri_reach_has(const struct tri_reach *reach, uint64_t object);
size_t tri_reach_count(const struct tri_reach *reach);
uint64_t tri_reach_object(const struct tri_reach *reach, size_t index); /* nearest a root first */

/* A shortest path, as struct tri_link from the root on; empty if the object is unreachable. */
GArray *tri_reach_path(const struct tri_reach *reach, uint64_t object);

const struct tri_link *tri_reach_link(const struct tri_reach *reach,
                                      uint64_t object); /* its last, or nullptr */

typedef struct tri_reach TriReach;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriReach, tri_reach_free)
