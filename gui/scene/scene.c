/* gui/scene/scene.c: the table of views, and what is done for each before it draws. */
#include "gui/scene/view.h"

enum { PADDING = 12, TITLE_HEIGHT = 32 };

static const struct tri_view_class *const classes[TRI_VIEWS] = {
    [TRI_VIEW_PHASES] = &tri_phases_view,       [TRI_VIEW_SOURCE] = &tri_source_view,
    [TRI_VIEW_OBJECTS] = &tri_objects_view,     [TRI_VIEW_SPANS] = &tri_spans_view,
    [TRI_VIEW_QUEUES] = &tri_queues_view,       [TRI_VIEW_PACER] = &tri_pacer_view,
    [TRI_VIEW_VISITS] = &tri_visits_view,       [TRI_VIEW_FLOWCHART] = &tri_flowchart_view,
    [TRI_VIEW_NARRATION] = &tri_narration_view, [TRI_VIEW_TIMELINE] = &tri_timeline_view,
};

struct tri_scene {
    struct tri_typecase *typecase;
    struct tri_canvas canvases[TRI_VIEWS];
    bool axis_chosen;
    enum tri_axis axis;
};

const char *tri_view_name(enum tri_view view)
{
    return classes[view]->name;
}

const char *tri_view_title(enum tri_view view)
{
    return _(classes[view]->title);
}

bool tri_view_named(const char *name, enum tri_view *view)
{
    for (*view = 0; (int)*view < TRI_VIEWS; (*view)++)
        if (g_ascii_strcasecmp(name, classes[*view]->name) == 0)
            return true;
    return false;
}

static const char *lack_of(enum tri_view view, const struct tri_state *state)
{
    return classes[view]->lack ? classes[view]->lack(state) : nullptr;
}

bool tri_view_has_content(enum tri_view view, const struct tri_state *state)
{
    return !lack_of(view, state);
}

const char *tri_lacks_objects(const struct tri_state *state)
{
    if (state->setup.detail >= TRI_LEVEL_OBJECTS)
        return nullptr;
    if (state->setup.imported)
        return _("Go's traces and logs hold no objects. Write a heap dump with "
                 "debug.WriteHeapDump, and open it to see that heap being marked.");
    return _("This recording holds cycles and pauses, but no objects. "
             "Record with --detail objects to see this view.");
}

bool tri_view_zooms(enum tri_view view)
{
    return classes[view]->zooms;
}

struct tri_scene *tri_scene_new(void)
{
    struct tri_scene *scene = g_new0(struct tri_scene, 1);
    scene->typecase = tri_typecase_new();
    for (int view = 0; view < TRI_VIEWS; view++)
        scene->canvases[view] = (struct tri_canvas){
            .scale = 1,
            .typecase = scene->typecase,
            .regions = g_array_new(false, false, sizeof(struct tri_region)),
            .lettering = g_array_new(false, false, sizeof(struct tri_lettering)),
            .memory = g_malloc0(classes[view]->memory_size),
        };
    return scene;
}

void tri_scene_free(struct tri_scene *scene)
{
    if (!scene)
        return;
    for (int view = 0; view < TRI_VIEWS; view++) {
        struct tri_canvas *canvas = &scene->canvases[view];
        if (classes[view]->forget)
            classes[view]->forget(canvas->memory);
        g_free(canvas->memory);
        g_array_unref(canvas->regions);
        g_array_unref(canvas->lettering);
    }
    tri_typecase_free(scene->typecase);
    g_free(scene);
}

static void draw_panel(struct tri_canvas *canvas, enum tri_view view)
{
    const struct tri_theme *theme = canvas->theme;
    tri_panel(canvas, canvas->body);
    canvas->body = tri_inset(canvas->body, PADDING, 0);
    if (TRI_VIEW_BIT(view) & TRI_STRIPS)
        return;
    tri_cut_bottom(&canvas->body, PADDING - 2);
    tri_cut_top(&canvas->body, 2);
    canvas->header = tri_cut_top(&canvas->body, TITLE_HEIGHT - 2);
    double width =
        tri_text(canvas, canvas->header, TRI_PEN(15, theme->text, TRI_BOLD), tri_view_title(view));
    struct tri_rect title = tri_cut_left(&canvas->header, width + 16);
    if (classes[view]->term)
        tri_explain(canvas, title, classes[view]->term);
}

static void prepare(struct tri_canvas *canvas, const struct tri_view_class *class,
                    const struct tri_shot *shot, struct tri_rect area)
{
    cairo_surface_type_t target = cairo_surface_get_type(cairo_get_target(canvas->cr));
    double density = shot->density > 0 ? shot->density : 1;
    double progress = CLAMP(shot->progress, 0, 1);
    canvas->shot = shot;
    canvas->theme = shot->theme;
    canvas->step = shot->step;
    canvas->state = shot->step->after;
    canvas->progress = progress * progress * (3 - 2 * progress);
    canvas->vector = target == CAIRO_SURFACE_TYPE_PDF || target == CAIRO_SURFACE_TYPE_SVG;
    canvas->scale =
        MIN(shot->scale, MIN(area.width / class->least_width, area.height / class->least_height));
    canvas->pixels = canvas->scale * density;
    canvas->origin = (struct tri_xy){round(area.x), round(area.y)};
    canvas->body = (struct tri_rect){0, 0, floor(area.width) / canvas->scale,
                                     floor(area.height) / canvas->scale};
}

void tri_scene_draw(struct tri_scene *scene, enum tri_view view, const struct tri_shot *shot,
                    cairo_t *cr, struct tri_rect area)
{
    struct tri_canvas *canvas = &scene->canvases[view];
    const struct tri_view_class *class = classes[view];
    g_array_set_size(canvas->regions, 0);
    g_array_set_size(canvas->lettering, 0);
    if (area.width < class->least_width / 5 || area.height < class->least_height / 5)
        return;
    canvas->cr = cr;
    canvas->axis = tri_scene_axis(scene, shot->step->after);
    prepare(canvas, class, shot, area);

    cairo_save(cr);
    cairo_translate(cr, canvas->origin.x, canvas->origin.y);
    cairo_scale(cr, canvas->scale, canvas->scale);
    cairo_set_tolerance(cr, 0.25);
    if (!class->bare)
        draw_panel(canvas, view);
    const char *lack = lack_of(view, canvas->state);
    if (lack)
        tri_notice(canvas, lack);
    else
        class->draw(canvas);
    cairo_restore(cr);
}

void tri_scene_draw_frame(struct tri_scene *scene, unsigned views, const struct tri_shot *shot,
                          cairo_t *cr, struct tri_rect frame)
{
    struct tri_canvas page = {.cr = cr, .pixels = 1};
    tri_fill(&page, frame, shot->theme->page);
    struct tri_rect areas[TRI_VIEWS];
    tri_arrange(views, shot->step->after, frame, shot->scale, areas);
    for (int view = 0; view < TRI_VIEWS; view++)
        tri_scene_draw(scene, view, shot, cr, areas[view]);
}

static struct tri_xy to_units(const struct tri_canvas *canvas, struct tri_xy point)
{
    return (struct tri_xy){(point.x - canvas->origin.x) / canvas->scale,
                           (point.y - canvas->origin.y) / canvas->scale};
}

struct tri_region tri_scene_pick(struct tri_scene *scene, enum tri_view view, struct tri_xy point)
{
    const struct tri_canvas *canvas = &scene->canvases[view];
    struct tri_region found = {.rect = {point.x, point.y, 1, 1}};
    for (guint i = 0; i < canvas->regions->len; i++) {
        const struct tri_region *region = &g_array_index(canvas->regions, struct tri_region, i);
        if (!tri_contains(region->rect, point))
            continue;
        found.rect = region->rect;
        if (region->thing.kind != TRI_THING_NONE)
            found.thing = region->thing;
        if (region->term)
            found.term = region->term;
    }
    point = to_units(canvas, point);
    bool vague = found.thing.kind == TRI_THING_NONE || found.thing.kind == TRI_THING_SPAN;
    if (vague && classes[view]->pick && tri_contains(canvas->camera.viewport, point))
        found.thing = classes[view]->pick(canvas, point);
    return found;
}

const GArray *tri_scene_regions(const struct tri_scene *scene, enum tri_view view)
{
    return scene->canvases[view].regions;
}

const GArray *tri_scene_lettering(const struct tri_scene *scene, enum tri_view view)
{
    return scene->canvases[view].lettering;
}

void tri_scene_zoom(struct tri_scene *scene, enum tri_view view, struct tri_xy about, double factor)
{
    struct tri_canvas *canvas = &scene->canvases[view];
    tri_camera_zoom(&canvas->camera, to_units(canvas, about), factor);
}

void tri_scene_pan(struct tri_scene *scene, enum tri_view view, double dx, double dy)
{
    struct tri_canvas *canvas = &scene->canvases[view];
    tri_camera_pan(&canvas->camera, dx / canvas->scale, dy / canvas->scale);
}

void tri_scene_reset_camera(struct tri_scene *scene, enum tri_view view)
{
    scene->canvases[view].camera.moved = scene->canvases[view].framing.wanted = false;
}

void tri_scene_frame_steps(struct tri_scene *scene, uint64_t from, uint64_t to)
{
    struct tri_framing framing = {true, MIN(from, to), MAX(from, to)};
    scene->canvases[TRI_VIEW_TIMELINE].framing = scene->canvases[TRI_VIEW_PACER].framing = framing;
}

void tri_scene_copy_cameras(struct tri_scene *to, const struct tri_scene *from)
{
    for (int view = 0; view < TRI_VIEWS; view++)
        to->canvases[view].camera = from->canvases[view].camera;
    to->axis_chosen = from->axis_chosen;
    to->axis = from->axis;
}

void tri_scene_set_axis(struct tri_scene *scene, enum tri_axis axis)
{
    if (scene->axis_chosen && scene->axis == axis)
        return;
    scene->axis_chosen = true;
    scene->axis = axis;
    tri_scene_reset_camera(scene, TRI_VIEW_TIMELINE);
    tri_scene_reset_camera(scene, TRI_VIEW_PACER);
}

enum tri_axis tri_scene_axis(const struct tri_scene *scene, const struct tri_state *state)
{
    if (scene->axis_chosen)
        return scene->axis;
    /* At phases detail the program takes no steps, so they would show nothing but cycles. */
    bool timed = state->setup.threaded || state->setup.detail == TRI_LEVEL_PHASES;
    return timed && !state->setup.reenactment ? TRI_AXIS_TIME : TRI_AXIS_STEPS;
}
