#include "gui/widgets/view.h"

#include <glib/gi18n.h>

#include "gui/widgets/words.h"
#include "trace/story/narration.h"

enum { DRAG_THRESHOLD = 5, PAN_STEP = 48 };
constexpr double ZOOM_STEP = 1.3;

G_DEFINE_FINAL_TYPE(TriViewArea, tri_view_area, GTK_TYPE_DRAWING_AREA)

/* nullptr between a recording's closing and the next layout. */
static struct tri_scene *scene_of(const TriViewArea *area)
{
    const struct tri_document *document = area->deck->sides[area->side];
    return document ? document->scene : nullptr;
}

static void draw(GtkDrawingArea *widget, cairo_t *cr, int width, int height,
                 [[maybe_unused]] gpointer data)
{
    TriViewArea *area = TRI_VIEW_AREA(widget);
    if (!scene_of(area))
        return;
    struct tri_shot shot = tri_deck_shot(area->deck, area->side);
    shot.theme = area->look->theme;
    shot.scale = area->look->scale;
    shot.interactive = !area->look->presenting;
    shot.counted = !area->look->presenting && !area->deck->sides[1]; /* by the transport */
    shot.density = gtk_widget_get_scale_factor(GTK_WIDGET(widget));
    tri_scene_draw(scene_of(area), area->view, &shot, cr, (struct tri_rect){0, 0, width, height});
}

static struct tri_region pick(const TriViewArea *area, struct tri_xy point)
{
    return scene_of(area) ? tri_scene_pick(scene_of(area), area->view, point)
                          : (struct tri_region){};
}

/* Views share cameras: the timeline's moves the charts too. */
static void camera_moved(TriViewArea *area)
{
    tri_deck_changed(area->deck, TRI_CHANGED_FRAME);
}

static void zoom(TriViewArea *area, struct tri_xy about, double factor)
{
    if (scene_of(area))
        tri_scene_zoom(scene_of(area), area->view, about, factor);
    camera_moved(area);
}

static void pan(TriViewArea *area, double dx, double dy)
{
    if (scene_of(area))
        tri_scene_pan(scene_of(area), area->view, dx, dy);
    camera_moved(area);
}

static void reset_camera(TriViewArea *area)
{
    if (scene_of(area))
        tri_scene_reset_camera(scene_of(area), area->view);
    camera_moved(area);
}

/* ---- The pointer ---- */

static void inspect(TriViewArea *area)
{
    gtk_widget_activate_action(GTK_WIDGET(area), "win.panel", "s", "inspector");
}

static void click(TriViewArea *area, struct tri_thing thing)
{
    if (thing.kind == TRI_THING_STEP) {
        tri_deck_jump(area->deck, area->side, thing.id);
        return;
    }
    tri_deck_select(area->deck, area->side, thing);
    if (thing.kind != TRI_THING_NONE)
        inspect(area);
}

static void on_drag_begin(GtkGestureDrag *drag, double x, double y, TriViewArea *area)
{
    GdkModifierType keys = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(drag));
    guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(drag));
    area->pointer = (struct tri_xy){x, y};
    area->dragged = (struct tri_xy){0, 0};
    area->moved = FALSE;
    struct tri_thing thing = pick(area, area->pointer).thing;
    gboolean on_step = thing.kind == TRI_THING_STEP && button == GDK_BUTTON_PRIMARY;
    area->stretching = on_step && keys & GDK_CONTROL_MASK;
    area->stretch_start = thing.id;
    area->scrubbing =
        on_step && area->view == TRI_VIEW_TIMELINE && !(keys & (GDK_SHIFT_MASK | GDK_CONTROL_MASK));
    gtk_widget_grab_focus(GTK_WIDGET(area));
    if (area->scrubbing)
        click(area, thing);
}

static void on_drag_update(GtkGestureDrag *drag, double dx, double dy, TriViewArea *area)
{
    struct tri_xy start;
    gtk_gesture_drag_get_start_point(drag, &start.x, &start.y);
    if (area->scrubbing || area->stretching) {
        struct tri_thing thing = pick(area, (struct tri_xy){start.x + dx, start.y}).thing;
        if (thing.kind == TRI_THING_STEP && area->stretching)
            tri_deck_select_stretch(area->deck, area->side, area->stretch_start, thing.id);
        else if (thing.kind == TRI_THING_STEP)
            tri_deck_scrub(area->deck, area->side, thing.id);
    } else if (area->moved || hypot(dx, dy) > DRAG_THRESHOLD) {
        pan(area, dx - area->dragged.x, dy - area->dragged.y);
        area->dragged = (struct tri_xy){dx, dy};
        area->moved = TRUE;
    }
}

static void on_drag_end(GtkGestureDrag *drag, [[maybe_unused]] double dx,
                        [[maybe_unused]] double dy, TriViewArea *area)
{
    if (area->stretching)
        gtk_widget_activate_action(GTK_WIDGET(area), "win.analyse-stretch", nullptr);
    if (area->moved || area->scrubbing || area->stretching || !scene_of(area))
        return;
    if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(drag)) == GDK_BUTTON_PRIMARY)
        click(area, pick(area, area->pointer).thing);
    else
        reset_camera(area);
}

static void on_motion(TriViewArea *area, double x, double y)
{
    area->pointer = (struct tri_xy){x, y};
    gboolean over_thing = pick(area, area->pointer).thing.kind != TRI_THING_NONE;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(area), over_thing ? "pointer" : nullptr);
}

static gboolean on_scroll(GtkEventControllerScroll *scroll, double dx, double dy, TriViewArea *area)
{
    if (gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_SURFACE) {
        dx /= PAN_STEP;
        dy /= PAN_STEP;
    }
    if (tri_view_zooms(area->view) && fabs(dy) > fabs(dx))
        zoom(area, area->pointer, pow(ZOOM_STEP, -dy));
    else
        pan(area, -dx * PAN_STEP, -dy * PAN_STEP);
    return TRUE;
}

static void on_pinch_begin(TriViewArea *area)
{
    area->pinch = 1;
}

static void on_pinch(GtkGesture *gesture, double scale, TriViewArea *area)
{
    struct tri_xy center;
    if (scale > 0 && gtk_gesture_get_bounding_box_center(gesture, &center.x, &center.y)) {
        zoom(area, center, scale / area->pinch);
        area->pinch = scale;
    }
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
    struct tri_region region = pick(TRI_VIEW_AREA(widget), (struct tri_xy){x, y});
    g_autofree char *markup = by_keyboard ? nullptr : tri_term_markup(region.term);
    gtk_tooltip_set_markup(tooltip, markup);
    return markup != nullptr;
}

/* ---- The keyboard ---- */

static gboolean is_same_thing(struct tri_thing a, struct tri_thing b)
{
    return a.kind == b.kind && a.id == b.id;
}

/* A thing may be drawn twice, so a walk goes by where each is drawn first. */
static guint first_region_of(const GArray *regions, struct tri_thing thing)
{
    guint i = 0;
    while (i < regions->len &&
           !is_same_thing(g_array_index(regions, struct tri_region, i).thing, thing))
        i++;
    return i;
}

static guint selected_region(const TriViewArea *area, const GArray *regions)
{
    struct tri_thing selection = tri_deck_selection(area->deck, area->side);
    return selection.kind == TRI_THING_NONE ? regions->len : first_region_of(regions, selection);
}

static void select_neighbour(TriViewArea *area, enum tri_direction direction)
{
    const GArray *regions = tri_scene_regions(scene_of(area), area->view);
    guint places = regions->len + 1, at = selected_region(area, regions);
    for (guint tried = 0; tried < places; tried++) {
        at = (at + places + (guint)direction) % places;
        if (at == regions->len)
            continue;
        struct tri_thing thing = g_array_index(regions, struct tri_region, at).thing;
        if (thing.kind != TRI_THING_NONE && thing.kind != TRI_THING_STEP &&
            first_region_of(regions, thing) == at) {
            tri_deck_select(area->deck, area->side, thing);
            return;
        }
    }
}

/* The selection if it is in sight, or the timeline's current step, or else the middle. */
static struct tri_xy point_of_interest(const TriViewArea *area)
{
    const GArray *regions = tri_scene_regions(scene_of(area), area->view);
    guint at = selected_region(area, regions);
    int width = gtk_widget_get_width(GTK_WIDGET(area));
    struct tri_xy point = {width / 2.0, gtk_widget_get_height(GTK_WIDGET(area)) / 2.0};
    if (area->view != TRI_VIEW_TIMELINE)
        return at < regions->len ? tri_center(g_array_index(regions, struct tri_region, at).rect)
                                 : point;

    uint64_t now = tri_document_step(area->deck->sides[area->side])->number;
    for (int x = 0; x < width; x++) {
        struct tri_thing thing = pick(area, (struct tri_xy){x, point.y}).thing;
        if (thing.kind == TRI_THING_STEP && thing.id >= now)
            return (struct tri_xy){x, point.y};
    }
    return point;
}

static gboolean on_key(TriViewArea *area, guint key, [[maybe_unused]] guint code,
                       GdkModifierType keys)
{
    if (!scene_of(area) || keys & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    switch (gdk_keyval_to_lower(key)) {
    case GDK_KEY_Down:
    case GDK_KEY_Up:
        select_neighbour(area, key == GDK_KEY_Down ? TRI_FORWARD : TRI_BACKWARD);
        return TRUE;
    case GDK_KEY_Return:
        inspect(area);
        return TRUE;
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
        zoom(area, point_of_interest(area), 2);
        return TRUE;
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
        zoom(area, point_of_interest(area), 0.5);
        return TRUE;
    case GDK_KEY_z:
        reset_camera(area);
        return TRUE;
    case GDK_KEY_w:
    case GDK_KEY_s:
        pan(area, 0, gdk_keyval_to_lower(key) == GDK_KEY_w ? PAN_STEP : -PAN_STEP);
        return TRUE;
    case GDK_KEY_a:
    case GDK_KEY_d:
        pan(area, gdk_keyval_to_lower(key) == GDK_KEY_a ? PAN_STEP : -PAN_STEP, 0);
        return TRUE;
    default:
        return FALSE;
    }
}

/* ---- The voice ---- */

static char *describe(const TriViewArea *area)
{
    const struct tri_step *step = tri_document_step(area->deck->sides[area->side]);
    if (area->view == TRI_VIEW_NARRATION) {
        struct tri_narration narration;
        tri_narrate(step, &narration);
        return g_strjoin(" ", narration.headline, narration.reason, nullptr);
    }
    struct tri_thing selection = tri_deck_selection(area->deck, area->side);
    if (selection.kind == TRI_THING_NONE)
        return g_strdup(tri_view_title(area->view));
    g_autofree char *title = tri_thing_title(step->after, selection);
    return g_strdup_printf(_("%1$s. Selected: %2$s"), tri_view_title(area->view), title);
}

static void on_changed(TriViewArea *area, unsigned changes)
{
    if (!scene_of(area) || !(changes & ~(unsigned)TRI_CHANGED_CONTROLS & ~TRI_CHANGED_PROGRESS))
        return;
    gtk_widget_queue_draw(GTK_WIDGET(area));
    if (!(changes & (TRI_CHANGED_STEP | TRI_CHANGED_SELECTION)))
        return;
    g_autofree char *before = area->spoken;
    area->spoken = describe(area);
    if (g_strcmp0(before, area->spoken) != 0)
        gtk_accessible_update_property(GTK_ACCESSIBLE(area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       area->spoken, -1);
}

static void tri_view_area_finalize(GObject *object)
{
    g_free(TRI_VIEW_AREA(object)->spoken);
    g_object_unref(TRI_VIEW_AREA(object)->deck);
    G_OBJECT_CLASS(tri_view_area_parent_class)->finalize(object);
}

static void tri_view_area_class_init(TriViewAreaClass *class)
{
    G_OBJECT_CLASS(class)->finalize = tri_view_area_finalize;
    GTK_WIDGET_CLASS(class)->query_tooltip = query_tooltip;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "view");
}

static void tri_view_area_init(TriViewArea *area)
{
    GtkWidget *widget = GTK_WIDGET(area);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, nullptr, nullptr);
    gtk_widget_set_focusable(widget, TRUE);
    gtk_widget_set_has_tooltip(widget, TRUE);

    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_drag_begin), area);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag_update), area);
    g_signal_connect(drag, "drag-end", G_CALLBACK(on_drag_end), area);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));

    GtkGesture *pinch = gtk_gesture_zoom_new();
    g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_pinch_begin), area);
    g_signal_connect(pinch, "scale-changed", G_CALLBACK(on_pinch), area);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(pinch));

    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), area);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), area);
    gtk_widget_add_controller(widget, motion);

    GtkEventController *scroll =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    g_signal_connect(scroll, "scroll", G_CALLBACK(on_scroll), area);
    gtk_widget_add_controller(widget, scroll);

    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), area);
    gtk_widget_add_controller(widget, keys);
}

GtkWidget *tri_view_area_new(TriDeck *deck, int side, enum tri_view view,
                             const struct tri_look *look)
{
    GtkAccessibleRole role =
        view == TRI_VIEW_NARRATION ? GTK_ACCESSIBLE_ROLE_STATUS : GTK_ACCESSIBLE_ROLE_IMG;
    TriViewArea *area = g_object_new(TRI_TYPE_VIEW_AREA, "accessible-role", role, nullptr);
    area->deck = g_object_ref(deck);
    area->side = side;
    area->view = view;
    area->look = look;
    if (view == TRI_VIEW_NARRATION)
        gtk_widget_add_css_class(GTK_WIDGET(area), "resting");
    g_signal_connect_object(deck, "changed", G_CALLBACK(on_changed), area, G_CONNECT_SWAPPED);
    return GTK_WIDGET(area);
}
