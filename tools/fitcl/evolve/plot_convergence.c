#include "evolve/plot.h"

#include "base/checked.h"
#include "base/type.h"

#include <math.h>
#include <string.h>

#define MEDIAN_COLOUR "#f59e0b"
#define TARGET_COLOUR "#059669"

enum { TICKS = 6, LOGARITHMIC_RATIO = 200 };

typedef struct chart {
    FILE *file;
    plot_box box;
    plot_axis across, up;
    evolve_sample samples[EVOLVE_HISTORY_CAPACITY + 1];
    size_t count;
} chart;

static plot_axis score_axis(const chart *self, double target, bool whole_numbers)
{
    double low = INFINITY, high = -INFINITY, least_positive = INFINITY;
    for (size_t i = 0; i < self->count; i++) {
        const double values[] = {self->samples[i].best, self->samples[i].median, target};
        for (size_t k = 0; k < FITCL_COUNT_OF(values); k++) {
            if (!isfinite(values[k]))
                continue;
            low = fmin(low, plot_drawable(values[k]));
            high = fmax(high, plot_drawable(values[k]));
            least_positive = values[k] > 0 ? fmin(least_positive, values[k]) : least_positive;
        }
    }
    if (low > high)
        low = high = 0;
    if (low >= 0 && high > LOGARITHMIC_RATIO * least_positive) {
        plot_axis scale =
            plot_axis_over(log10(least_positive) - (low == 0), log10(high), TICKS, 1, true);
        scale.from_zero = low == 0;
        return scale;
    }
    double least_step =
        fmax(fmax(fabs(low), fabs(high)) * 1e-7, whole_numbers || low == high ? 1 : 1e-300);
    return plot_axis_over(low, high, TICKS, least_step, false);
}

static double x_of(const chart *self, uint64_t generation)
{
    return self->box.left + self->box.width * plot_share(self->across, (double)generation);
}

static double y_of(const chart *self, double score)
{
    return self->box.top + self->box.height * (1 - plot_share(self->up, score));
}

/* The line has gaps where there was no feasible score. */
static void draw_series(const chart *self, bool best)
{
    fprintf(self->file,
            "<path fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" stroke-linejoin=\"round\" "
            "stroke-linecap=\"round\" d=\"",
            best ? PLOT_BEST : MEDIAN_COLOUR, best ? "2.5" : "1.5");
    bool drawing = false;
    for (size_t i = 0; i < self->count; i++) {
        double score = best ? self->samples[i].best : self->samples[i].median;
        if (isfinite(score))
            fprintf(self->file, drawing ? "L%.1f %.1f" : "M%.1f %.1fh0",
                    x_of(self, self->samples[i].generation), y_of(self, score));
        drawing = isfinite(score);
    }
    fputs("\"/>\n", self->file);
}

/* Returns where the next entry starts. */
static double draw_legend_entry(const chart *self, double x, const char *style, const char *label)
{
    enum { SWATCH = 18, LETTER = 7, GAP = 22 };
    double y = self->box.top - 18;
    fprintf(self->file,
            "<path d=\"M%.1f %.1fh%d\" stroke-width=\"2.5\" %s/>"
            "<text x=\"%.1f\" y=\"%.1f\" font-size=\"12\" fill=\"" PLOT_INK "\">%s</text>\n",
            x, y, SWATCH, style, x + SWATCH + 6, y + 4, label);
    return x + SWATCH + LETTER * (double)strlen(label) + GAP;
}

void plot_convergence(FILE *file, plot_box box, const evolve_state *state, const ranking *order)
{
    static const char TARGET_STYLE[] = "stroke=\"" TARGET_COLOUR "\" stroke-dasharray=\"5 3\"";
    chart self = {.file = file, .box = box, .count = state->samples + 1};
    memcpy(self.samples, state->history, state->samples * sizeof *self.samples);
    evolve_sample last = self.samples[state->samples] =
        (evolve_sample){state->generation, ranking_objective(order, state->best),
                        ranking_objective(order, state->median)};
    double target = state->goal.target;
    self.across = plot_axis_over(0, (double)state->generation, TICKS, 1, false);
    self.up = score_axis(&self, target, !fitcl_type_is_real(order->type));

    plot_axes(file, box, self.across, self.up, "generation", NULL);
    double x = draw_legend_entry(&self, box.left, "stroke=\"" PLOT_BEST "\"", "best so far");
    x = draw_legend_entry(&self, x, "stroke=\"" MEDIAN_COLOUR "\"", "typical member");
    if (isfinite(target)) {
        draw_legend_entry(&self, x, TARGET_STYLE, "target");
        fprintf(file, "<path d=\"M%.1f %.1fh%.1f\" %s/>\n", box.left, y_of(&self, target),
                box.width, TARGET_STYLE);
    }
    draw_series(&self, false);
    draw_series(&self, true);
    if (isfinite(last.best))
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\" fill=\"" PLOT_BEST "\"/>\n",
                x_of(&self, last.generation), y_of(&self, last.best));
}
