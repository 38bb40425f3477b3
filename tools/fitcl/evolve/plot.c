#include "evolve/plot.h"

#include "evolve/breeder.h"
#include "formats/number.h"
#include "problems/instances.h"
#include "problems/symbolic.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    WIDTH = 960,
    HEIGHT = 440,
    FRONT_EXTRA = 100,
    MARGIN = 28,
    LONGEST_NAME = 48,
    LONGEST_FORMULA = 110
};
static const plot_box WIDE_CHART = {92, 116, 828, 266}, NARROW_CHART = {92, 116, 420, 266};
static const plot_box SOLUTION = {556, 40, 376, 372},
                      TALL_CHART = {92, 116, 828, 266 + FRONT_EXTRA};

/* A user's text as XML text, cut to `most` characters. What XML cannot hold becomes "?". */
static void print_text(FILE *file, const char *text, size_t most)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), usual = uselocale(unicode);
    for (size_t shown = 0; *text && shown < most; shown++) {
        wchar_t code = 0;
        size_t length = mbrtowc(&code, text, strnlen(text, 4), &(mbstate_t){0});
        text += length <= 4 ? length : 1;
        if (length > 4 || code < ' ' || code == 0xfffe || code == 0xffff || code > 0x10ffff)
            fputc('?', file);
        else if (code > '~' || code == '<' || code == '>' || code == '&')
            fprintf(file, "&#%d;", (int)code);
        else
            fputc((int)code, file);
    }
    if (*text)
        fputs("&#8230;", file);
    uselocale(usual);
    if (unicode)
        freelocale(unicode);
}

static void print_name(FILE *file, const problem *subject)
{
    const problem_request *request = &subject->request;
    const char *path = request->fitness ? request->fitness : request->instance;
    const char *slash = path ? strrchr(path, '/') : NULL;
    print_text(file, slash ? slash + 1 : path ? path : subject->kind->name, LONGEST_NAME);
}

static void draw_heading(FILE *file, const problem *subject, const evolve_state *state,
                         const front *found)
{
    fprintf(file,
            "<text x=\"%d\" y=\"42\" font-size=\"20\" font-weight=\"bold\" fill=\"" PLOT_INK "\">",
            MARGIN);
    print_name(file, subject);
    bool several = evolve_has_front(state);
    char result[48];
    if (several)
        snprintf(result, sizeof result, found->count ? "a front of %zu" : "no front", found->count);
    else
        snprintf(result, sizeof result, "%s",
                 number_format(state->score_type, state->best_score, 0).text);
    fprintf(file, ": <tspan fill=\"" PLOT_BEST "\">%s</tspan>%s</text>\n", result,
            state->best.violation ? " (not feasible)" : "");
    char islands[48] = "";
    if (state->settings.islands > 1)
        snprintf(islands, sizeof islands, "%zu islands of ", state->settings.islands);
    fprintf(file,
            "<text x=\"%d\" y=\"66\" font-size=\"13\" fill=\"" PLOT_MUTED "\">"
            "%s, %s%zu members, seed %llu; %s generation %llu</text>\n",
            MARGIN,
            state->settings.method == EVOLVE_DIFFERENTIAL ? "differential evolution"
                                                          : "genetic algorithm",
            islands, state->settings.size, (unsigned long long)state->settings.seed,
            several ? "after" : "best in",
            (unsigned long long)(several ? state->generation : state->best.born));
}

/* North is up and east is right, for plane coordinates and for latitude and longitude alike. */
static tsp_point on_paper(const tsp_instance *instance, size_t city)
{
    tsp_point at = instance->points[city];
    return tsp_is_on_globe(instance->metric) ? (tsp_point){at.y, -at.x, 0}
                                             : (tsp_point){at.x, -at.y, 0};
}

static void draw_tour(FILE *file, const tsp_instance *instance, const evolve_state *state)
{
    double left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;
    for (size_t city = 0; city < instance->cities; city++) {
        tsp_point at = on_paper(instance, city);
        left = fmin(left, at.x), right = fmax(right, at.x);
        top = fmin(top, at.y), bottom = fmax(bottom, at.y);
    }
    double scale =
        1 / fmax(fmax((right - left) / SOLUTION.width, (bottom - top) / SOLUTION.height), 1e-300);
    double dot = fmin(3, 32 / sqrt((double)instance->cities));
    fprintf(
        file,
        "<marker id=\"city\" markerUnits=\"userSpaceOnUse\" overflow=\"visible\">"
        "<circle r=\"%.2f\" fill=\"" PLOT_INK "\"/></marker>\n"
        "<polygon fill=\"#dbeafe\" stroke=\"" PLOT_BEST "\" stroke-width=\"%.2f\" "
        "stroke-linejoin=\"round\" marker-start=\"url(#city)\" marker-mid=\"url(#city)\" points=\"",
        dot, 0.7 * dot);
    for (size_t j = 0; j < instance->cities; j++) {
        tsp_point at = on_paper(
            instance, (size_t)fitcl_element_value(state->gene_type, state->best_genome, j));
        fprintf(file, "%.1f,%.1f%c",
                SOLUTION.left + SOLUTION.width / 2 + (at.x - (left + right) / 2) * scale,
                SOLUTION.top + SOLUTION.height / 2 + (at.y - (top + bottom) / 2) * scale,
                j % 8 == 7 ? '\n' : ' ');
    }
    fputs("\"/>\n", file);
}

/* Drawn in units of cells. */
static void draw_grid(FILE *file, size_t columns, const evolve_state *state)
{
    size_t rows = state->genes / columns;
    double cell = fmin(SOLUTION.width / (double)columns, SOLUTION.height / (double)rows);
    fprintf(file,
            "<g transform=\"translate(%.1f %.1f) scale(%.4f)\">\n<path fill=\"" PLOT_INK "\" d=\"",
            SOLUTION.left + (SOLUTION.width - cell * (double)columns) / 2,
            SOLUTION.top + (SOLUTION.height - cell * (double)rows) / 2, cell);
    for (size_t j = 0; j < rows * columns; j++)
        if (fitcl_element_value(FITCL_BIT, state->best_genome, j) != 0)
            fprintf(file, "M%zu %zuh1v1h-1z", j % columns, j / columns);
    fprintf(file, "\"/>\n<path stroke=\"#cbd5e1\" stroke-width=\"%.4f\" d=\"",
            fmin(1 / cell, 0.08));
    for (size_t row = 0; row <= rows; row++)
        fprintf(file, "M0 %zuh%zu", row, columns);
    for (size_t column = 0; column <= columns; column++)
        fprintf(file, "M%zu 0v%zu", column, rows);
    fputs("\"/>\n</g>\n", file);
}

static fitcl_status draw_formula(FILE *file, const problem *subject, const evolve_state *state,
                                 fitcl_error *error)
{
    char *formula = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&formula, &length);
    if (memory) {
        symbolic_write_formula(memory, evolve_program(state, state->best_genome),
                               symbolic_variables_of(subject));
        if (fclose(memory) == 0 && formula) {
            formula[strcspn(formula, "\n")] = '\0';
            fprintf(file,
                    "<text x=\"%d\" y=\"%d\" font-size=\"13\" font-family=\"monospace\" "
                    "fill=\"" PLOT_INK "\">",
                    MARGIN, HEIGHT + 6);
            print_text(file, formula, LONGEST_FORMULA);
            fputs("</text>\n", file);
            free(formula);
            return FITCL_OK;
        }
    }
    free(formula);
    return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the plot's formula");
}

fitcl_status plot_run(FILE *file, const problem *subject, const evolve_state *state,
                      const ranking *order, const front *found, fitcl_error *error)
{
    const tsp_instance *tsp = problem_tsp(subject);
    bool tour = tsp && tsp->points, grid = state->genome == GENOME_BITS && subject->grid_columns;
    bool formula = state->genome == GENOME_PROGRAM;
    bool tall = state->settings.objectives == 2;
    int height = HEIGHT + (tall ? FRONT_EXTRA : formula ? MARGIN : 0);
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\">\n<title>",
            WIDTH, height, WIDTH, height);
    print_name(file, subject);
    fputs(" evolved by fitcl</title>\n<rect width=\"100%\" height=\"100%\" rx=\"8\" "
          "fill=\"white\"/>\n",
          file);
    draw_heading(file, subject, state, found);
    if (found->count && evolve_has_front(state))
        plot_front(file, tall ? TALL_CHART : WIDE_CHART, state, found);
    if (!evolve_has_front(state))
        plot_convergence(file, tour || grid ? NARROW_CHART : WIDE_CHART, state, order);
    if (tour)
        draw_tour(file, tsp, state);
    if (grid)
        draw_grid(file, subject->grid_columns, state);
    fitcl_status status = formula ? draw_formula(file, subject, state, error) : FITCL_OK;
    fputs("</svg>\n", file);
    return status;
}
