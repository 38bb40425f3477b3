/* Two objectives are drawn against each other, three pair by pair, and more as parallel axes. */
#include "evolve/plot.h"

#include "base/checked.h"
#include "base/element.h"
#include "base/type.h"

#include <math.h>

/* Of a larger front an even share is drawn. */
enum { MOST_DOTS = 4000, MOST_LINES = 300 };
enum {
    TICKS = 7,
    PAIR_TICKS = 4,
    PAIR_GAP = 72,
    LEGEND_WIDTH = 230,
    PARALLEL_SHIFT = 26,
    LOGARITHMIC_RATIO = 1000
};

typedef struct picture {
    FILE *file;
    const evolve_state *state;
    const front *found;
    plot_axis axes[EVOLVE_MOST_OBJECTIVES];
} picture;

typedef struct short_text {
    char text[40];
} short_text;

static double objective_of(const picture *self, size_t row, size_t objective)
{
    return plot_drawable(fitcl_element_value(self->state->score_type, self->found->scores,
                                             row * self->state->columns + objective));
}

static double share_of(const picture *self, size_t row, size_t objective)
{
    return plot_share(self->axes[objective], objective_of(self, row, objective));
}

/* Logarithmic where most of the front would otherwise lie on the axis' first sliver. */
static plot_axis axis_of(const picture *self, size_t objective, int ticks)
{
    double low = INFINITY, high = -INFINITY;
    size_t count = self->found->count, small = 0;
    for (size_t row = 0; row < count; row++) {
        low = fmin(low, objective_of(self, row, objective));
        high = fmax(high, objective_of(self, row, objective));
    }
    for (size_t row = 0; row < count; row++)
        small += objective_of(self, row, objective) < high / LOGARITHMIC_RATIO;
    if (low > 0 && 3 * small > count)
        return plot_axis_over(log10(low), log10(high), ticks, 1, true);
    fitcl_type type = self->state->score_type;
    bool whole = !fitcl_type_is_real(type) || low == high;
    double least_step = fmax(fmax(fabs(low), fabs(high)) * 1e-7, whole ? 1 : 1e-300);
    return plot_axis_over(low, high, ticks, least_step, false);
}

static short_text title_of(size_t objective)
{
    short_text title;
    snprintf(title.text, sizeof title.text, "objective %zu", objective + 1);
    return title;
}

/* From dark blue through teal to amber: it gets lighter all the way, so it also works in grey. */
static short_text colour_of(double share)
{
    static const double STOPS[3][3] = {{30, 58, 138}, {20, 160, 160}, {250, 180, 20}};
    size_t stop = share >= 0.5;
    double mix = 2 * share - (double)stop;
    unsigned packed = 0;
    for (size_t channel = 0; channel < 3; channel++)
        packed = packed << 8 |
                 (unsigned)((1 - mix) * STOPS[stop][channel] + mix * STOPS[stop + 1][channel]);
    short_text colour;
    snprintf(colour.text, sizeof colour.text, "#%06x", packed);
    return colour;
}

/* The row that is drawn as number `index` of `shown`. The two ends are always among them. */
static size_t shown_row(const picture *self, size_t index, size_t shown)
{
    return index * (self->found->count - 1) / fitcl_max(shown - 1, 1);
}

static void draw_pair(const picture *self, plot_box box, size_t across, size_t up)
{
    bool coloured = self->state->settings.objectives > 2;
    size_t shown = fitcl_min(self->found->count, MOST_DOTS);
    double radius = fmax(1.2, fmin(4.5, (coloured ? 45 : 42) / sqrt((double)shown)));
    plot_axes(self->file, box, self->axes[across], self->axes[up], title_of(across).text,
              title_of(up).text);
    fputs("<g fill=\"" PLOT_BEST "\" fill-opacity=\"0.85\">\n", self->file);
    for (size_t index = 0; index < shown; index++) {
        size_t row = shown_row(self, index, shown);
        fprintf(self->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"",
                box.left + box.width * share_of(self, row, across),
                box.top + box.height * (1 - share_of(self, row, up)), radius);
        if (coloured)
            fprintf(self->file, " fill=\"%s\"", colour_of(share_of(self, row, 0)).text);
        fputs("/>\n", self->file);
    }
    fputs("</g>\n", self->file);
}

static void draw_parallel(const picture *self, plot_box box)
{
    size_t count = self->state->settings.objectives;
    size_t shown = fitcl_min(self->found->count, MOST_LINES);
    double gap = box.width / (double)(count - 1), bottom = box.top + box.height;
    fputs("<g fill=\"none\" stroke-opacity=\"0.4\">\n", self->file);
    for (size_t index = 0; index < shown; index++) {
        size_t row = shown_row(self, index, shown);
        fprintf(self->file, "<polyline stroke=\"%s\" points=\"",
                colour_of(share_of(self, row, 0)).text);
        for (size_t k = 0; k < count; k++)
            fprintf(self->file, "%.1f,%.1f ", box.left + gap * (double)k,
                    bottom - box.height * share_of(self, row, k));
        fputs("\"/>\n", self->file);
    }
    fputs("</g>\n<g font-size=\"12\" text-anchor=\"middle\" fill=\"" PLOT_MUTED "\">\n",
          self->file);
    for (size_t k = 0; k < count; k++) {
        double x = box.left + gap * (double)k;
        fprintf(self->file,
                "<path d=\"M%.1f %.1fv%.1f\" stroke=\"" PLOT_INK "\"/>"
                "<text x=\"%.1f\" y=\"%.1f\" fill=\"" PLOT_INK "\">%s%zu</text>\n",
                x, box.top, box.height, x, bottom + 40, count <= 10 ? "objective " : "", k + 1);
        for (int top = 0; top <= 1; top++) {
            fprintf(self->file, "<text x=\"%.1f\" y=\"%.1f\">", x, top ? box.top - 8 : bottom + 18);
            plot_tick(self->file, self->axes[k], top * self->axes[k].steps);
        }
    }
    fputs("</g>\n", self->file);
}

void plot_front(FILE *file, plot_box box, const evolve_state *state, const front *found)
{
    size_t count = state->settings.objectives;
    picture self = {.file = file, .state = state, .found = found};
    for (size_t k = 0; k < count; k++)
        self.axes[k] = axis_of(&self, k, count == 3 ? PAIR_TICKS : TICKS);
    if (count > 2)
        fprintf(file,
                "<text x=\"%.1f\" y=\"66\" font-size=\"13\" fill=\"" PLOT_MUTED
                "\">objective 1 is <tspan fill=\"%s\">low</tspan>, <tspan fill=\"%s\">middling"
                "</tspan> or <tspan fill=\"%s\">high</tspan></text>\n",
                box.left + box.width - LEGEND_WIDTH, colour_of(0).text, colour_of(0.5).text,
                colour_of(1).text);
    if (count > 3) {
        box.left -= PARALLEL_SHIFT;
        draw_parallel(&self, box);
        return;
    }
    size_t pairs = count == 2 ? 1 : 3;
    box.width = (box.width + PAIR_GAP) / (double)pairs - PAIR_GAP;
    for (size_t pair = 0; pair < pairs; pair++, box.left += box.width + PAIR_GAP)
        draw_pair(&self, box, pair / 2, pair ? 2 : 1);
}
