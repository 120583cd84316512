/* gui/course/travel.h: take the deck to a later step so that the eye can follow, in a time that
 * does not depend on how far it is. */
#pragma once

#include "gui/model/deck.h"

struct tri_travel {
    TriDeck *deck;
    uint64_t to[TRI_SIDES];
    uint64_t at, hop; /* on the first side */
    guint timer;      /* not 0 while it is under way */
};

/* Going back, or with reduced motion, it jumps. It ends early if anything else moves the deck. */
void tri_travel_start(struct tri_travel *travel, TriDeck *deck, const uint64_t to[TRI_SIDES]);
void tri_travel_jump(struct tri_travel *travel, TriDeck *deck, const uint64_t to[TRI_SIDES]);
void tri_travel_stop(struct tri_travel *travel);
