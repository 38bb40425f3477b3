#include "evolve/plot.h"

#include <float.h>
#include <math.h>

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least)
{
    double unit = pow(10, floor(log10(least))), ratio = least / unit;
    return unit * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

plot_axis plot_axis_over(double low, double high, int ticks, double least_step, bool logarithmic)
{
    double step = round_step(fmax((high - low) / ticks, least_step));
    const double slack = 0.02; /* of a step: a hair beyond a tick is not worth another */
    double first = floor(low / step + slack), last = fmax(ceil(high / step - slack), first + 1);
    return (plot_axis){logarithmic, first * step, step, (int)(last - first), false};
}

double plot_drawable(double value)
{
    return fmin(fmax(value, -DBL_MAX / 8), DBL_MAX / 8);
}

double plot_share(plot_axis scale, double value)
{
    value = scale.logarithmic ? log10(value) : plot_drawable(value);
    return fmin(fmax((value - scale.first) / (scale.step * scale.steps), 0), 1);
}

void plot_tick(FILE *file, plot_axis scale, int tick)
{
    double value = (round(scale.first / scale.step) + tick) * scale.step;
    if (!scale.logarithmic)
        fprintf(file, "%.8g", value + 0.0);
    else if (scale.from_zero && tick == 0)
        fputc('0', file);
    else if (fabs(value) <= 3)
        fprintf(file, "%g", pow(10, value));
    else
        fprintf(file, "1e%.0f", value);
    fputs("</text>\n", file);
}

void plot_axes(FILE *file, plot_box box, plot_axis across, plot_axis up, const char *across_title,
               const char *up_title)
{
    double bottom = box.top + box.height;
    fputs("<g font-size=\"12\" fill=\"" PLOT_MUTED "\">\n", file);
    for (int tick = 0; tick <= up.steps; tick++) {
        double y = bottom - box.height * tick / up.steps;
        fprintf(file,
                "<path d=\"M%.1f %.1fh%.1f\" stroke=\"%s\"/>"
                "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"end\">",
                box.left, y, box.width, tick ? PLOT_RULE : PLOT_MUTED, box.left - 8, y + 4);
        plot_tick(file, up, tick);
    }
    for (int tick = 0; tick <= across.steps; tick++) {
        double x = box.left + box.width * tick / across.steps;
        fprintf(file,
                "<path d=\"M%.1f %.1fv5\" stroke=\"" PLOT_MUTED "\"/>"
                "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\">",
                x, bottom, x, bottom + 20);
        plot_tick(file, across, tick);
    }
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\">%s</text>\n",
            box.left + box.width / 2, bottom + 40, across_title);
    if (up_title)
        fprintf(file, "<text x=\"%.1f\" y=\"%.1f\">%s</text>\n", box.left - 30, box.top - 16,
                up_title);
    fputs("</g>\n", file);
}
