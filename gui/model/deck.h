/* gui/model/deck.h: what the window shows and where it is, without any widget.
 *
 * A deck holds a recording, or two on linked controls. Widgets read its fields, change them
 * through these functions, and listen to its signals:
 *     "changed" (unsigned changes)    some of enum tri_change
 *     "notice" (const char *text)     a passing remark, such as that a search found nothing
 *     "failed" (const char *text)     something did not open; what was shown is still shown
 * deck.c opens recordings, moving.c steps and plays, and marks.c keeps what the user has marked. */
#pragma once

#include "gui/model/document.h"
#include "trace/story/search.h"

enum { TRI_SIDES = 2 };

enum tri_change {
    TRI_CHANGED_DOCUMENTS = 1 << 0,
    TRI_CHANGED_PROGRESS = 1 << 1,
    TRI_CHANGED_STEP = 1 << 2,
    TRI_CHANGED_FRAME = 1 << 3, /* of an animation */
    TRI_CHANGED_CONTROLS = 1 << 4,
    TRI_CHANGED_SELECTION = 1 << 5,
    TRI_CHANGED_MARKS = 1 << 6,
    TRI_CHANGED_STRETCH = 1 << 7,
};

extern const double tri_speeds[]; /* strides a second */
extern const int tri_speed_count;

struct tri_animation {
    gint64 began, length; /* µs; no length if nothing moves */
    double progress;
    gboolean advanced[TRI_SIDES];
    struct tri_step undone[TRI_SIDES]; /* has states while a step is shown in reverse */
};

#define TRI_TYPE_DECK (tri_deck_get_type())
G_DECLARE_FINAL_TYPE(TriDeck, tri_deck, TRI, DECK, GObject)

struct _TriDeck {
    GObject parent;

    struct tri_document *sides[TRI_SIDES];    /* the second only when comparing */
    struct tri_document *incoming[TRI_SIDES]; /* they take over once they can be shown */
    gint64 opened_at;
    guint poll;
    gboolean untouched; /* the user has not moved since opening */
    gboolean following; /* it stays at the newest step of a live recording */

    struct tri_query stride; /* its size, and the P or G that is followed */
    GQueue moves;            /* those waiting behind a search */
    GCancellable *search;
    uint64_t jumped_from;

    gboolean playing, speed_chosen;
    int speed; /* in tri_speeds */
    gint64 next_play;
    GCancellable *lookout; /* while playing, the search for the next breakpoint */
    uint64_t looked_to;    /* no breakpoint lies before this step but `next_break` */
    uint64_t next_break;   /* or 0 */
    gboolean reduced_motion;
    struct tri_animation animation;
    guint tick;

    struct tri_thing selection;
    int selection_side;
    GArray *breakpoints; /* struct tri_query, on the first side */
    GArray *bookmarks;   /* its steps, in order */
};

TriDeck *tri_deck_new(void);
void tri_deck_changed(TriDeck *deck, unsigned changes);
void tri_deck_notice(TriDeck *deck, const char *text);

/* ---- Opening ---- */

/* Takes the documents. With no `first`, the one that is shown stays. */
void tri_deck_load(TriDeck *deck, struct tri_document *first, struct tri_document *second);

/* The same for documents that are ready: they are shown when it returns. */
void tri_deck_show(TriDeck *deck, struct tri_document *first, struct tri_document *second);

/* Moves what `old` shows to `deck`, with its place and its marks. */
void tri_deck_take_from(TriDeck *deck, TriDeck *old);

void tri_deck_end_comparison(TriDeck *deck);
const struct tri_document *tri_deck_incoming(const TriDeck *deck);
gboolean tri_deck_is_live(const TriDeck *deck);

/* Gives up what is being opened, or else stops reading what is shown. */
void tri_deck_stop_loading(TriDeck *deck);
void tri_deck_hold(TriDeck *deck, gboolean held);

/* ---- Moving. Each side takes its own strides; after a jump the other is aligned. ---- */

uint64_t tri_deck_position(const TriDeck *deck);
void tri_deck_jump(TriDeck *deck, int side, uint64_t step);
void tri_deck_scrub(TriDeck *deck, int side, uint64_t step); /* a jump that goes on */
void tri_deck_stride(TriDeck *deck, enum tri_match size, enum tri_direction direction);

/* To the nearest step that meets one of the queries. If there is none it stays, with a notice. */
void tri_deck_find(TriDeck *deck, const struct tri_query *queries, size_t count,
                   enum tri_direction direction);

void tri_deck_play(TriDeck *deck, gboolean playing);
void tri_deck_set_speed(TriDeck *deck, int speed);
void tri_deck_follow_live(TriDeck *deck);

/* Ends playing, searching, following and any animation. */
void tri_deck_halt(TriDeck *deck);

/* Fills in all but the theme and the scale. */
struct tri_shot tri_deck_shot(const TriDeck *deck, int side);

/* ---- Marks ---- */

void tri_deck_select(TriDeck *deck, int side, struct tri_thing thing);

/* The steps between two, in either order. Equal steps select none. */
void tri_deck_select_stretch(TriDeck *deck, int side, uint64_t one_end, uint64_t other_end);

/* The selection as that side numbers it. */
struct tri_thing tri_deck_selection(const TriDeck *deck, int side);

/* Strides keep to this P or G. Anything else lets them go everywhere again. */
void tri_deck_follow(TriDeck *deck, struct tri_thing thing);
struct tri_thing tri_deck_followed(const TriDeck *deck);

/* The kind of breakpoint that can be set on a thing, or TRI_MATCH_ANY if none can. */
enum tri_match tri_breakpoint_match(struct tri_thing thing);

gboolean tri_deck_has_breakpoint(const TriDeck *deck, enum tri_match match, uint64_t which);
void tri_deck_toggle_breakpoint(TriDeck *deck, enum tri_match match, uint64_t which);
void tri_deck_toggle_bookmark(TriDeck *deck, uint64_t step);
void tri_deck_go_to_bookmark(TriDeck *deck, enum tri_direction direction);
