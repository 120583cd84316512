/* gui/scene/scene.h: every picture in Tricolor, drawn with cairo and Pango alone.
 *
 * A picture is a function of a shot, a size and the cameras. There is no GTK, clock or global
 * here, so the window, the exporter and the tests get the same picture from the same state.
 * Places and sizes are in the user space of the cairo context, usually logical pixels. */
#pragma once

#include <cairo.h>

#include "gui/scene/geometry.h"
#include "gui/scene/theme.h"
#include "trace/replay/timeline.h"

/* ---- Things that can be pointed at and selected ---- */

enum tri_thing_kind {
    TRI_THING_NONE,
    TRI_THING_OBJECT,
    TRI_THING_SPAN,
    TRI_THING_P,
    TRI_THING_G,
    TRI_THING_NODE, /* an enum tri_node */
    TRI_THING_EDGE, /* an enum tri_edge */
    TRI_THING_STEP, /* a place to jump to: the timeline, a chart, the cause of a retry */
};

struct tri_thing {
    enum tri_thing_kind kind;
    uint64_t id;
};

struct tri_region {
    struct tri_rect rect;
    struct tri_thing thing; /* none, for a region that only has a term */
    const char *term;       /* a key for tri_glossary_find(), or nullptr */
};

/* ---- What to draw ---- */

struct tri_shot {
    struct tri_recording *recording;
    const struct tri_step *step;
    double progress; /* from step->before at 0 to step->after at 1; run it down to step back */
    const struct tri_theme *theme;
    double scale;   /* of text and all else; see tri_frame_scale() */
    double density; /* device pixels to a unit of user space, for sharp text and maps; 0 is 1 */
    struct tri_thing selection;
    const uint64_t *bookmarks; /* steps */
    size_t bookmark_count;
    uint64_t stretch_from, stretch_to; /* steps to shade in the charts; none if equal */
    bool counted;     /* the step's number is shown elsewhere, so the narration leaves it out */
    bool interactive; /* adds hints such as "scroll to zoom" */
};

/* ---- Views ---- */

enum tri_view {
    TRI_VIEW_PHASES,
    TRI_VIEW_SOURCE,
    TRI_VIEW_OBJECTS,
    TRI_VIEW_SPANS,
    TRI_VIEW_QUEUES,
    TRI_VIEW_PACER,
    TRI_VIEW_VISITS,
    TRI_VIEW_FLOWCHART,
    TRI_VIEW_NARRATION,
    TRI_VIEW_TIMELINE,
};
enum { TRI_VIEWS = TRI_VIEW_TIMELINE + 1 };

/* A set of views is an unsigned with these bits. Strips span the frame; panels share the rest. */
#define TRI_VIEW_BIT(view) (1U << (view))
#define TRI_STRIPS                                                      \
    (TRI_VIEW_BIT(TRI_VIEW_PHASES) | TRI_VIEW_BIT(TRI_VIEW_NARRATION) | \
     TRI_VIEW_BIT(TRI_VIEW_TIMELINE))

const char *tri_view_name(enum tri_view view);  /* as in --view */
const char *tri_view_title(enum tri_view view); /* translated */
bool tri_view_named(const char *name, enum tri_view *view);

/* If not, the view says what to record instead. */
bool tri_view_has_content(enum tri_view view, const struct tri_state *state);

/* The full layout for this recording in a frame of this size, strips included. */
unsigned tri_default_views(const struct tri_state *state, double width, double height);

/* A scale that suits the frame: about 1 at 1280x720, and more for fewer panels. A view that is
 * short of room at the scale asked for shrinks by itself. */
double tri_frame_scale(unsigned views, double width, double height);

/* Places any set of views in `frame`, with margins. A view outside the set gets no area. */
void tri_arrange(unsigned views, const struct tri_state *state, struct tri_rect frame, double scale,
                 struct tri_rect areas[TRI_VIEWS]);

/* ---- Drawing ---- */

/* A scene holds each view's camera, what it last drew, and caches. It serves one recording on
 * one thread; make a new one for another recording. */
struct tri_scene *tri_scene_new(void);
void tri_scene_free(struct tri_scene *scene);

/* Draws one view over a background of theme->page. */
void tri_scene_draw(struct tri_scene *scene, enum tri_view view, const struct tri_shot *shot,
                    cairo_t *cr, struct tri_rect area);

/* Paints the background, then arranges and draws the views. */
void tri_scene_draw_frame(struct tri_scene *scene, unsigned views, const struct tri_shot *shot,
                          cairo_t *cr, struct tri_rect frame);

/* ---- Pointing. These go by the view's last drawing, and use its coordinates. ---- */

/* The topmost thing and the topmost term under the point; either may be missing. */
struct tri_region tri_scene_pick(struct tri_scene *scene, enum tri_view view, struct tri_xy point);

/* For the keyboard: what can be selected, in the order drawn, a thing perhaps more than once.
 * An array of struct tri_region, valid until the view is drawn again. */
const GArray *tri_scene_regions(const struct tri_scene *scene, enum tri_view view);

/* Each piece of text, for checks of legibility. */
struct tri_lettering {
    struct tri_rect ink;
    double size;
    bool cut; /* it did not fit, and is not a user's text, which may end in an ellipsis */
    char start[48];
};

/* An array of struct tri_lettering, valid until the view is drawn again. */
const GArray *tri_scene_lettering(const struct tri_scene *scene, enum tri_view view);

/* ---- Cameras. Until moved, and after a reset, a camera frames the current step. ---- */

bool tri_view_zooms(enum tri_view view); /* the source only pans */

/* A factor above 1 moves closer; the point stays where it is. */
void tri_scene_zoom(struct tri_scene *scene, enum tri_view view, struct tri_xy about,
                    double factor);

/* The picture moves by this much, as when dragged. */
void tri_scene_pan(struct tri_scene *scene, enum tri_view view, double dx, double dy);
void tri_scene_reset_camera(struct tri_scene *scene, enum tri_view view);

/* At their next drawing the timeline and the pacer's chart show these steps, with a margin. */
void tri_scene_frame_steps(struct tri_scene *scene, uint64_t from, uint64_t to);

/* So that an export shows what the window does. */
void tri_scene_copy_cameras(struct tri_scene *to, const struct tri_scene *from);

/* The axis of the timeline and the pacer's chart. At first it is time if the recording has
 * a real program's clock or only phases, and otherwise steps. */
void tri_scene_set_axis(struct tri_scene *scene, enum tri_axis axis);
enum tri_axis tri_scene_axis(const struct tri_scene *scene, const struct tri_state *state);

typedef struct tri_scene TriScene;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriScene, tri_scene_free)
