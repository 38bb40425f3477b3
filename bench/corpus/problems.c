#include "problems.h"

/* clang-format off */
#define UNIFORM(from, to) {RECIPE_UNIFORM, .low = (from), .high = (to)}
#define BOUNDED(from, to) {RECIPE_BOUNDED, .lows = (from), .highs = (to)}
#define INTEGERS(from, to) {RECIPE_INTEGERS, .low = (from), .high = (to)}
#define PERMUTATION(of) {RECIPE_PERMUTATION, .width = (of)}
#define WALK(from, by) {RECIPE_WALK, .start = (from), .step = (by)}
#define ROTATION(of) {RECIPE_ROTATION, .width = (of)}
#define LIST(...) (const double[]){__VA_ARGS__}
/* clang-format on */

#define BUILDS(name) name##_plain, name##_best
#define FUNCTION(name) #name, &name##_plain, &name##_best

extern const baseline BUILDS(rot_rastrigin), BUILDS(stepped_beam), BUILDS(kepler_rv),
    BUILDS(cart_pole), BUILDS(ma_backtest), BUILDS(seir_rk4), BUILDS(job_shop), BUILDS(keys_vrp),
    BUILDS(lj_cutoff), BUILDS(linear_gp);

static const problem samples[SHAPES] = {
    {FUNCTION(rot_rastrigin), .count = 10007, .genes = UNIFORM(-5.5, 5.5),
     .tables = {{"xopt", 20, 1, UNIFORM(-4, 4)}, {"rot", 400, 1, ROTATION(20)}},
     .relative_tolerance = 1e-9},
    {FUNCTION(stepped_beam), .count = 40000, .genes = UNIFORM(0, 1),
     .tables = {{"load", 24, 1, UNIFORM(1500, 4000)}}, .relative_tolerance = 1e-9},
    {FUNCTION(kepler_rv), .count = 3001,
     .genes = BOUNDED(LIST(10, 5, 0, 0, 0, -10), LIST(100, 60, 0.9, 6.283, 100, 10)),
     .tables = {{"when", 40, 1, UNIFORM(0, 1000)}, {"velocity", 40, 1, UNIFORM(-50, 50)}},
     .relative_tolerance = 1e-9},
    {FUNCTION(cart_pole), .count = 4096,
     .genes = BOUNDED(LIST(-2, -2, -10, -2, -1), LIST(4, 5, 50, 10, 1)),
     .tables = {{"start", 12, 1, UNIFORM(-0.1, 0.1)}}, .relative_tolerance = 0.001},
    {FUNCTION(ma_backtest), .count = 6000,
     .genes = BOUNDED(LIST(2, 21, 0, 0, 0.02, 0.03, 0.2), LIST(20, 100, 15, 0.03, 0.15, 0.3, 0.99)),
     .tables = {{"price", 1000, 1, WALK(100, 1.2)}}, .relative_tolerance = 1e-9},
    {FUNCTION(seir_rk4), .count = 4099,
     .genes = BOUNDED(LIST(0.2, 0.1, 0.05, 0, 0.0001, 0.01, 0.2),
                      LIST(1.2, 0.5, 0.3, 0.02, 0.01, 0.2, 0.9)),
     .tables = {{"observed", 100, 1, UNIFORM(0, 0.1)}}, .relative_tolerance = 1e-9},
    {FUNCTION(job_shop), .count = 30000, .genes = PERMUTATION(150),
     .tables = {{"machine", 150, 1, PERMUTATION(10)}, {"duration", 150, 1, INTEGERS(1, 99)}},
     .relative_tolerance = 0},
    {FUNCTION(keys_vrp), .count = 8191, .genes = UNIFORM(0, 1),
     .tables = {{"px", 51, 1, UNIFORM(0, 100)},
                {"py", 51, 1, UNIFORM(0, 100)},
                {"demand", 51, 1, INTEGERS(5, 30)}},
     .relative_tolerance = 1e-5},
    {FUNCTION(lj_cutoff), .count = 8000, .genes = UNIFORM(-2.2, 2.2), .relative_tolerance = 0.0001,
     .absolute_tolerance = 0.001},
    {FUNCTION(linear_gp), .count = 10001, .genes = INTEGERS(0, 511),
     .tables = {{"input", 48, 1, INTEGERS(0, 255)}, {"target", 24, 1, INTEGERS(0, 65535)}},
     .relative_tolerance = 1e-12},
};

extern const baseline BUILDS(portfolio), BUILDS(power_dispatch), BUILDS(solar_cell),
    BUILDS(moon_lander), BUILDS(microgrid), BUILDS(drone_path), BUILDS(server_packing),
    BUILDS(kiln_batches), BUILDS(wind_farm), BUILDS(stack_machine);

static const problem holdout[SHAPES] = {
    {FUNCTION(portfolio), .count = 9001, .genes = UNIFORM(-0.5, 1),
     .tables = {{"loading", 24, 6, UNIFORM(-1, 1.5)},
                {"shock", 30, 6, UNIFORM(-0.08, 0.1)},
                {"held", 24, 1, UNIFORM(0, 0.08)}},
     .relative_tolerance = 1e-9, .absolute_tolerance = 1e-12},
    {FUNCTION(power_dispatch), .count = 20000, .genes = UNIFORM(0, 1),
     .tables = {{"demand", 6, 1, UNIFORM(1100, 1350)}}, .relative_tolerance = 1e-9},
    {FUNCTION(solar_cell), .count = 10000,
     .genes = BOUNDED(LIST(0.5, 0.01, 0.001, 10, 1.2), LIST(1, 1, 0.2, 100, 2)),
     .tables = {{"volts", 26, 1, UNIFORM(-0.2, 0.6)}, {"amps", 26, 1, UNIFORM(0, 0.77)}},
     .relative_tolerance = 1e-9},
    {FUNCTION(moon_lander), .count = 8000,
     .genes = BOUNDED(LIST(0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5,
                           0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5, 0, -0.5),
                      LIST(0.8, 0.5, 0.8, 0.5, 0.8, 0.5, 0.8, 0.5, 0.8, 0.5, 0.8, 0.5, 0.8, 0.5,
                           0.8, 0.5, 0.8, 0.5, 0.8, 0.5, 0.8, 0.5, 0.8, 0.5, 0.8, 0.5, 0.8, 0.5,
                           0.8, 0.5, 0.8, 0.5)),
     .relative_tolerance = 0.001},
    {FUNCTION(microgrid), .count = 5003,
     .genes = BOUNDED(LIST(0.05, 0.5, 0.08, 0.2, 10, 1), LIST(0.4, 0.95, 0.2, 0.4, 60, 8)),
     .tables = {{"load", 720, 1, UNIFORM(20, 70)},
                {"solar", 720, 1, UNIFORM(0, 60)},
                {"tariff", 720, 1, UNIFORM(0.05, 0.5)}},
     .relative_tolerance = 1e-9},
    {FUNCTION(drone_path), .count = 12000, .genes = UNIFORM(0, 100), .relative_tolerance = 0.0001},
    {FUNCTION(server_packing), .count = 40000, .genes = INTEGERS(0, 23),
     .tables = {{"cores", 120, 1, INTEGERS(1, 8)},
                {"gigabytes", 120, 1, INTEGERS(2, 32)},
                {"service", 120, 1, INTEGERS(0, 31)}},
     .relative_tolerance = 0},
    {FUNCTION(kiln_batches), .count = 8000, .genes = UNIFORM(0, 1),
     .tables = {{"volume", 40, 1, INTEGERS(3, 18)},
                {"firing", 40, 1, INTEGERS(10, 60)},
                {"due", 40, 1, INTEGERS(50, 600)}},
     .relative_tolerance = 0},
    {FUNCTION(wind_farm), .count = 4001, .genes = UNIFORM(0, 3000), .relative_tolerance = 1e-9},
    {FUNCTION(stack_machine), .count = 5000, .genes = INTEGERS(0, 255),
     .tables = {{"xs", 20, 1, UNIFORM(-2, 2)},
                {"ys", 20, 1, UNIFORM(-2, 2)},
                {"wanted", 20, 1, UNIFORM(-3, 3)}},
     .relative_tolerance = 1e-6},
};

const problem_set problem_sets[SETS] = {{"samples", samples}, {"holdout", holdout}};

extern const baseline BUILDS(wave_fit), BUILDS(rastrigin);

const problem long_problems[LONG_PROBLEMS] = {
    {FUNCTION(wave_fit), .count = 1000, .genes = UNIFORM(0.1, 2.1),
     .tables = {{"t", 2000, 1, UNIFORM(0, 5)}, {"y", 2000, 1, UNIFORM(-1, 1)}},
     .relative_tolerance = 1e-9},
    {FUNCTION(rastrigin), .count = 10000, .genes = UNIFORM(-5.12, 5.12),
     .relative_tolerance = 0.0001},
};
