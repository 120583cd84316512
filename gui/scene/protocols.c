/* gui/scene/protocols.c: where each node and edge of the three protocols goes, and its words. */
#include "gui/scene/protocols.h"

#include <glib/gi18n.h>

/* Both concurrent protocols begin alike. */
/* clang-format off */
#define QUIET_TEST_BOXES \
    {TRI_NODE_MARKING, 0, 0, N_("Mark concurrently")}, \
    {TRI_NODE_END_WORK, 1, TRI_BOX_DECISION, N_("Worker stops: last one?")}, \
    {TRI_NODE_LOCK, 2, 0, N_("Take markDoneSema")}, \
    {TRI_NODE_CHECK, 3, TRI_BOX_DECISION, N_("No workers, no global work?")}, \
    {TRI_NODE_GIVE_UP, 3, TRI_BOX_ASIDE, N_("Give up")}

#define QUIET_TEST_ARROWS \
    {TRI_EDGE_STOPPED_WORK, TRI_ROUTE_DOWN, nullptr, 0}, \
    {TRI_EDGE_NOT_LAST, TRI_ROUTE_BACK_LEFT, N_("no"), 0}, \
    {TRI_EDGE_LAST, TRI_ROUTE_DOWN, nullptr, 0}, \
    {TRI_EDGE_LOCKED, TRI_ROUTE_DOWN, nullptr, 0}, \
    {TRI_EDGE_BUSY, TRI_ROUTE_ASIDE, N_("no"), 0}, \
    {TRI_EDGE_RETURNED, TRI_ROUTE_BACK_RIGHT, nullptr, 0}
/* clang-format on */

static const struct tri_flow_box ragged_boxes[] = {
    QUIET_TEST_BOXES,
    {TRI_NODE_BLOCK_WEAK, 4, 0, N_("Block weak upgrades")},
    {TRI_NODE_RAGGED, 5, TRI_BOX_VISITS_PS, N_("Ragged barrier: flush each P")},
    {TRI_NODE_TALLY, 6, TRI_BOX_DECISION, N_("Did any P publish work?")},
    {TRI_NODE_STOP, 7, TRI_BOX_PAUSED, N_("Stop the world")},
    {TRI_NODE_LEAKS, 7, TRI_BOX_PAUSED | TRI_BOX_ASIDE | TRI_BOX_LEAKS_ONLY, N_("Leak round")},
    {TRI_NODE_RECHECK, 8, TRI_BOX_PAUSED | TRI_BOX_DECISION, N_("Re-check: work left?")},
    {TRI_NODE_RESTART, 8, TRI_BOX_ASIDE, N_("Restart")},
    {TRI_NODE_FINISH, 9, TRI_BOX_PAUSED, N_("gcMarkTermination")},
    {},
};

static const struct tri_flow_arrow ragged_arrows[] = {
    QUIET_TEST_ARROWS,
    {TRI_EDGE_QUIET, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_BLOCKED, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_VISITED, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_FLUSHED, TRI_ROUTE_BACK_LEFT, N_("yes"), 0},
    {TRI_EDGE_CLEAN, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_STOPPED, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_RESIDUE, TRI_ROUTE_ASIDE, N_("yes"), 0},
    {TRI_EDGE_LEAK_PENDING, TRI_ROUTE_ASIDE, nullptr, 0},
    {TRI_EDGE_EMPTY, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_MORE_ROOTS, TRI_ROUTE_DOWN, nullptr, -14},
    {TRI_EDGE_VERDICT, TRI_ROUTE_DOWN, nullptr, 14},
    {TRI_EDGE_RESUMED, TRI_ROUTE_AROUND, nullptr, 0},
    {},
};

static const struct tri_flow_box two_marks_boxes[] = {
    QUIET_TEST_BOXES,
    {TRI_NODE_WHICH_MARK, 4, TRI_BOX_DECISION, N_("Already in mark 2?")},
    {TRI_NODE_FLUSH_CACHES, 5, 0, N_("Flush each P, begin mark 2")},
    {TRI_NODE_FINAL_STOP, 6, TRI_BOX_PAUSED, N_("Stop the world")},
    {TRI_NODE_SCAN_ROOTS, 7, TRI_BOX_PAUSED, N_("Queue any roots to rescan")},
    {TRI_NODE_DRAIN, 8, TRI_BOX_PAUSED, N_("Mark whatever is left")},
    {TRI_NODE_FINISH, 9, TRI_BOX_PAUSED, N_("End the cycle's marking")},
    {},
};

static const struct tri_flow_arrow two_marks_arrows[] = {
    QUIET_TEST_ARROWS,
    {TRI_EDGE_RAN_DRY, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_MARK_1, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_CACHES_FLUSHED, TRI_ROUTE_BACK_LEFT, nullptr, 0},
    {TRI_EDGE_MARK_2, TRI_ROUTE_SKIP, N_("yes"), 0},
    {TRI_EDGE_RESCAN, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_ROOTS_QUEUED, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_DRAINED, TRI_ROUTE_DOWN, nullptr, 0},
    {},
};

static const struct tri_flow_box one_pause_boxes[] = {
    {TRI_NODE_MARKING, 0, 0, N_("The program runs")},
    {TRI_NODE_SCAN_ROOTS, 1, TRI_BOX_PAUSED, N_("Stop, and queue all roots")},
    {TRI_NODE_DRAIN, 2, TRI_BOX_PAUSED, N_("Mark everything")},
    {TRI_NODE_FINISH, 3, TRI_BOX_PAUSED, N_("End the cycle's marking")},
    {},
};

static const struct tri_flow_arrow one_pause_arrows[] = {
    {TRI_EDGE_ONE_PAUSE, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_ROOTS_QUEUED, TRI_ROUTE_DOWN, nullptr, 0},
    {TRI_EDGE_DRAINED, TRI_ROUTE_DOWN, nullptr, 0},
    {},
};

const struct tri_flow_chart tri_flow_charts[] = {
    [TRI_PROTOCOL_RAGGED] = {N_("gcMarkDone"), 10, ragged_boxes, ragged_arrows},
    [TRI_PROTOCOL_MARK_1_AND_2] = {N_("mark 1 and 2"), 10, two_marks_boxes, two_marks_arrows},
    [TRI_PROTOCOL_ONE_PAUSE] = {N_("one pause"), 4, one_pause_boxes, one_pause_arrows},
};
