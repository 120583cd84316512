#include "gui/widgets/stage.h"

#include "gui/analysis/report.h"
#include "gui/widgets/transport.h"
#include "gui/widgets/words.h"

/* Below this width the transport leaves the narration's side for a row of its own. */
enum { MARGIN = 8, WIDE = 1100 };

/* Below this width, as beside the panel on a projector, three columns of views are too small. */
enum { NARROW = 900 };

#define VIEWS_AROUND_REPORT                                               \
    (TRI_VIEW_BIT(TRI_VIEW_NARRATION) | TRI_VIEW_BIT(TRI_VIEW_TIMELINE) | \
     TRI_VIEW_BIT(TRI_VIEW_SPANS) | TRI_VIEW_BIT(TRI_VIEW_PACER) | TRI_VIEW_BIT(TRI_VIEW_VISITS))

G_DEFINE_FINAL_TYPE(TriStage, tri_stage, GTK_TYPE_WIDGET)

static const struct tri_state *state_of(const TriStage *stage, int side)
{
    return tri_document_step(stage->deck->sides[side])->after;
}

/* Half a window has room for the two views in which the two collectors differ most. */
static unsigned comparison_views(const TriStage *stage)
{
    const struct tri_state *left = state_of(stage, 0), *right = state_of(stage, 1);
    if (left->setup.imported)
        return TRI_STRIPS | TRI_VIEW_BIT(TRI_VIEW_PACER);
    if (left->setup.detail == TRI_LEVEL_PHASES)
        return TRI_STRIPS | TRI_VIEW_BIT(TRI_VIEW_PACER) | TRI_VIEW_BIT(TRI_VIEW_FLOWCHART);
    gboolean named = left->source_lines > 0;
    if (left->setup.green_tea != right->setup.green_tea)
        return TRI_STRIPS | (named ? TRI_VIEW_BIT(TRI_VIEW_OBJECTS) | TRI_VIEW_BIT(TRI_VIEW_QUEUES)
                                   : TRI_VIEW_BIT(TRI_VIEW_SPANS) | TRI_VIEW_BIT(TRI_VIEW_VISITS));
    return TRI_STRIPS | TRI_VIEW_BIT(named ? TRI_VIEW_OBJECTS : TRI_VIEW_SPANS) |
           TRI_VIEW_BIT(TRI_VIEW_FLOWCHART);
}

static unsigned presentation_views(const TriStage *stage)
{
    gboolean has_graph = tri_view_has_content(TRI_VIEW_OBJECTS, state_of(stage, 0));
    gboolean has_spans = tri_view_has_content(TRI_VIEW_SPANS, state_of(stage, 0));
    enum tri_view heap = has_graph ? TRI_VIEW_OBJECTS : has_spans ? TRI_VIEW_SPANS : TRI_VIEW_PACER;
    return TRI_VIEW_BIT(TRI_VIEW_PHASES) | TRI_VIEW_BIT(TRI_VIEW_NARRATION) | TRI_VIEW_BIT(heap) |
           (stage->deck->sides[1] ? 0 : TRI_VIEW_BIT(TRI_VIEW_FLOWCHART));
}

static gboolean is_cramped(TriStage *stage)
{
    return !stage->chosen && !stage->analysing && !stage->look.presenting &&
           stage->deck->sides[0] && !stage->deck->sides[1] &&
           tri_view_has_content(TRI_VIEW_SPANS, state_of(stage, 0)) &&
           gtk_widget_get_width(GTK_WIDGET(stage)) < NARROW * stage->text_scale;
}

/* The heap or the flowchart, whichever has the selection. */
static unsigned fewer_views(const TriStage *stage, unsigned views)
{
    enum tri_thing_kind kind = stage->deck->selection.kind;
    if (kind == TRI_THING_NODE || kind == TRI_THING_EDGE)
        return TRI_STRIPS | TRI_VIEW_BIT(TRI_VIEW_FLOWCHART) | TRI_VIEW_BIT(TRI_VIEW_QUEUES);
    return views & ~TRI_VIEW_BIT(TRI_VIEW_FLOWCHART) & ~TRI_VIEW_BIT(TRI_VIEW_SOURCE);
}

unsigned tri_stage_views(TriStage *stage)
{
    if (stage->chosen || !stage->deck->sides[0])
        return stage->chosen;
    if (stage->look.presenting)
        return presentation_views(stage);
    if (stage->deck->sides[1])
        return comparison_views(stage);
    double width = gtk_widget_get_width(GTK_WIDGET(stage)) / stage->text_scale;
    double height = gtk_widget_get_height(GTK_WIDGET(stage)) / stage->text_scale;
    unsigned views = tri_default_views(state_of(stage, 0), width, height);
    return is_cramped(stage) ? fewer_views(stage, views) : views;
}

static struct tri_xy natural_size(GtkWidget *widget)
{
    GtkRequisition size;
    gtk_widget_get_preferred_size(widget, nullptr, &size);
    return (struct tri_xy){size.width, size.height};
}

/* An empty rectangle hides the widget. */
static void place(GtkWidget *widget, struct tri_rect rect)
{
    gboolean shown = rect.width >= 1 && rect.height >= 1;
    gtk_widget_set_child_visible(widget, shown);
    if (!shown)
        return;
    GtkRequisition least;
    gtk_widget_get_preferred_size(widget, &least, nullptr);
    int x = (int)round(rect.x), y = (int)round(rect.y);
    GtkAllocation allocation = {x, y, MAX((int)round(tri_right(rect)) - x, least.width),
                                MAX((int)round(tri_bottom(rect)) - y, least.height)};
    gtk_widget_size_allocate(widget, &allocation, -1);
}

static void place_transport_below(TriStage *stage, struct tri_rect *frame)
{
    struct tri_rect row = tri_cut_bottom(frame, natural_size(stage->transport_row).y + MARGIN);
    row.height -= MARGIN;
    place(stage->transport_row, tri_inset(row, MARGIN, 0));
}

static void place_transport_beside(TriStage *stage, struct tri_rect *narration)
{
    place(stage->transport_block, tri_cut_right(narration, natural_size(stage->transport_block).x));
    narration->width -= MARGIN;
}

/* The report takes the place of all the panels, above each side's narration and timeline. */
static void place_report(TriStage *stage, struct tri_rect frame, struct tri_rect narration)
{
    frame.height = narration.y;
    place(stage->report, tri_inset(frame, narration.x, MARGIN));
}

static void hide_panels(struct tri_rect areas[TRI_VIEWS])
{
    for (int view = 0; view < TRI_VIEWS; view++)
        if (!(TRI_STRIPS & TRI_VIEW_BIT(view)))
            areas[view] = (struct tri_rect){};
}

/* One or two panels in a small frame, as in a lesson or a comparison, still get legible words. */
static double scale_for(unsigned views, double width, double height)
{
    gboolean few = __builtin_popcount(views & ~TRI_STRIPS) <= 2;
    return MAX(tri_frame_scale(views, width, height), few ? MIN(0.85, width / 640) : 0);
}

static void size_allocate(GtkWidget *widget, int width, int height, [[maybe_unused]] int baseline)
{
    TriStage *stage = TRI_STAGE(widget);
    int sides = (stage->deck->sides[0] != nullptr) + (stage->deck->sides[1] != nullptr);
    gboolean analysing = sides && stage->analysing;
    unsigned views = analysing ? VIEWS_AROUND_REPORT : tri_stage_views(stage);
    struct tri_rect frame = {0, 0, width, height};

    gboolean controlled = sides && !stage->look.presenting;
    gboolean beside =
        controlled && sides == 1 && width >= WIDE && views & TRI_VIEW_BIT(TRI_VIEW_NARRATION);
    gtk_widget_set_child_visible(stage->transport_block, beside);
    gtk_widget_set_child_visible(stage->transport_row, controlled && !beside);
    if (controlled && !beside)
        place_transport_below(stage, &frame);

    double room =
        frame.width / MAX(sides, 1) * (is_cramped(stage) || (analysing && sides > 1) ? 1.4 : 1);
    double scale = stage->text_scale * scale_for(views, room, frame.height);
    gboolean rescaled = scale != stage->look.scale;
    stage->look.scale = scale;

    for (int side = 0; side < TRI_SIDES; side++) {
        struct tri_rect areas[TRI_VIEWS] = {}, heading = {};
        if (side < sides) {
            struct tri_rect part = tri_grid_cell(frame, (unsigned)sides, 1, 0, (unsigned)side);
            if (sides > 1 && !analysing)
                heading = tri_cut_top(&part, natural_size(stage->headings[side]).y);
            tri_arrange(views, state_of(stage, side), part, scale, areas);
            if (analysing)
                hide_panels(areas);
            if (analysing && side == 0)
                place_report(stage, frame, areas[TRI_VIEW_NARRATION]);
            if (beside)
                place_transport_beside(stage, &areas[TRI_VIEW_NARRATION]);
        }
        place(stage->headings[side], heading);
        for (int view = 0; view < TRI_VIEWS; view++) {
            place(stage->areas[side][view], areas[view]);
            if (rescaled)
                gtk_widget_queue_draw(stage->areas[side][view]);
        }
    }
}

static void on_changed(TriStage *stage, unsigned changes)
{
    if (!(changes & (TRI_CHANGED_STEP | TRI_CHANGED_SELECTION)))
        return;
    for (int side = 0; stage->deck->sides[1] && side < TRI_SIDES; side++) {
        g_autofree char *design = tri_design_title(state_of(stage, side));
        const char *title = tri_document_title(stage->deck->sides[side]);
        gboolean same = g_str_equal(title, tri_document_title(stage->deck->sides[!side]));
        g_autofree char *text = same ? g_strdup(design) : g_strjoin(" · ", title, design, nullptr);
        gtk_label_set_text(GTK_LABEL(stage->headings[side]),
                           stage->deck->sides[side]->caption ?: text);
    }
    gtk_widget_queue_allocate(GTK_WIDGET(stage)); /* the arrangement depends on the state */
}

void tri_stage_set_look(TriStage *stage, const struct tri_theme *theme, double text_scale,
                        unsigned chosen, gboolean presenting)
{
    stage->look.theme = theme;
    stage->text_scale = text_scale;
    stage->chosen = chosen;
    stage->look.presenting = presenting;
    gtk_widget_queue_allocate(GTK_WIDGET(stage));
    tri_deck_changed(stage->deck, TRI_CHANGED_FRAME);
}

void tri_stage_set_analysing(TriStage *stage, gboolean analysing)
{
    stage->analysing = analysing;
    if (analysing && !stage->report) {
        stage->report = tri_report_new(stage->deck);
        gtk_widget_insert_after(stage->report, GTK_WIDGET(stage), nullptr);
    }
    if (stage->report)
        gtk_widget_set_child_visible(stage->report, analysing);
    gtk_widget_queue_allocate(GTK_WIDGET(stage));
}

void tri_stage_take_focus(TriStage *stage)
{
    gtk_widget_grab_focus(stage->areas[0][TRI_VIEW_NARRATION]);
}

static void tri_stage_dispose(GObject *object)
{
    GtkWidget *child;
    while ((child = gtk_widget_get_first_child(GTK_WIDGET(object))))
        gtk_widget_unparent(child);
    G_OBJECT_CLASS(tri_stage_parent_class)->dispose(object);
}

static void tri_stage_class_init(TriStageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = tri_stage_dispose;
    GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "stage");
}

static void tri_stage_init(TriStage *stage)
{
    stage->look = (struct tri_look){.theme = &tri_light_theme, .scale = 1};
    stage->text_scale = 1;
    gtk_widget_set_overflow(GTK_WIDGET(stage), GTK_OVERFLOW_HIDDEN);
    gtk_widget_set_hexpand(GTK_WIDGET(stage), TRUE);
    gtk_widget_set_size_request(GTK_WIDGET(stage), 560, 400);
}

GtkWidget *tri_stage_new(TriDeck *deck)
{
    TriStage *stage = g_object_new(TRI_TYPE_STAGE, nullptr);
    GtkWidget *widget = GTK_WIDGET(stage);
    stage->deck = deck;
    for (int side = 0; side < TRI_SIDES; side++) {
        stage->headings[side] = gtk_label_new(nullptr);
        gtk_label_set_ellipsize(GTK_LABEL(stage->headings[side]), PANGO_ELLIPSIZE_END);
        gtk_widget_add_css_class(stage->headings[side], "side-heading");
        gtk_widget_set_parent(stage->headings[side], widget);
        for (int view = 0; view < TRI_VIEWS; view++) {
            stage->areas[side][view] = tri_view_area_new(deck, side, view, &stage->look);
            gtk_widget_set_parent(stage->areas[side][view], widget);
        }
    }
    stage->transport_block = tri_transport_new(deck, GTK_ORIENTATION_VERTICAL);
    stage->transport_row = tri_transport_new(deck, GTK_ORIENTATION_HORIZONTAL);
    gtk_widget_set_parent(stage->transport_block, widget);
    gtk_widget_set_parent(stage->transport_row, widget);
    g_signal_connect_object(deck, "changed", G_CALLBACK(on_changed), stage, G_CONNECT_SWAPPED);
    return widget;
}
