tool_includes = [source_includes, include_directories('.')]
tool_kernels = embed.process(
  'cl/problems/ackley.c', 'cl/problems/along_genes.cl', 'cl/problems/dtlz2.c',
  'cl/problems/griewank.c', 'cl/problems/kmeans.c', 'cl/problems/knapsack.cl',
  'cl/problems/linear.c', 'cl/problems/maxsat.cl', 'cl/problems/mlp.cl', 'cl/problems/nonogram.cl',
  'cl/problems/qap.cl', 'cl/problems/rastrigin.c', 'cl/problems/rosenbrock.c',
  'cl/problems/row_blocks.cl', 'cl/problems/sphere.c', 'cl/problems/symbolic.cl',
  'cl/problems/tsp.cl', 'cl/problems/zdt1.c', 'cl/evolve/breed_bits.cl',
  'cl/evolve/breed_permutations.cl', 'cl/evolve/breed_reals.cl', 'cl/evolve/breed_tours.cl',
  'cl/evolve/breed_orders.cl', 'cl/evolve/breeding.cl', 'cl/evolve/front.cl', 'cl/evolve/ranking.cl',
  'cl/evolve/selection.cl', 'cl/evolve/front_admit.cl', 'cl/evolve/front_sort.cl',
  'cl/evolve/front_survey.cl', 'cl/evolve/front_tree.cl',
)

format_sources = files(
  'formats/cells.c', 'formats/dimacs.c', 'formats/input.c',
  'formats/nonogram_file.c', 'formats/npy.c',
  'formats/number.c', 'formats/output.c', 'formats/pisinger.c', 'formats/qaplib.c',
  'formats/scanner.c', 'formats/span.c', 'formats/table.c', 'formats/table_columns.c',
  'formats/table_layout.c', 'formats/table_lines.c', 'formats/table_notes.c', 'formats/table_places.c',
  'formats/table_text.c', 'formats/tsplib.c', 'formats/tsplib_distance.c', 'formats/tsplib_entry.c',
  'formats/tsplib_tour.c', 'formats/variables.c',
)
tool_sources = format_sources + files(
  'problems/continuous.c', 'problems/fitness_file.c', 'problems/knapsack.c', 'problems/maxsat.c',
  'problems/mlp.c', 'problems/nonogram.c', 'problems/problem.c', 'problems/qap.c',
  'problems/row_blocks.c', 'problems/samples.c', 'problems/stage.c', 'problems/symbolic.c',
  'problems/symbolic_text.c', 'problems/tables.c', 'problems/tsp.c',
  'evolve/best.c', 'evolve/checkpoint.c', 'evolve/colony.c', 'evolve/colony_build.c',
  'evolve/device_breeder.c', 'evolve/evolve.c', 'evolve/guides.c', 'evolve/homes.c',
  'evolve/migration.c', 'evolve/plot.c', 'evolve/plot_convergence.c', 'evolve/program_breeder.c',
  'evolve/selection.c', 'evolve/settings.c', 'evolve/standing.c', 'evolve/state.c',
  'evolve/checkpoint_check.c', 'evolve/colony_judges.c', 'evolve/colony_operators.c', 'evolve/front.c',
  'evolve/placement.c', 'evolve/plot_axes.c', 'evolve/plot_front.c', 'evolve/waypoint.c',
)
cli_sources = files(
  'cli/cli.c', 'cli/command_devices.c', 'cli/command_eval.c', 'cli/command_evolve.c',
  'cli/command_occupancy.c', 'cli/command_plan.c', 'cli/command_problems.c', 'cli/command_rle.c',
  'cli/command_tune.c', 'cli/evolve_plan.c', 'cli/evolve_report.c', 'cli/evolve_start.c',
  'cli/crash.c', 'cli/flags.c', 'cli/help.c', 'cli/interrupt.c', 'cli/main.c',
  'cli/parse.c', 'cli/population.c', 'cli/progress.c', 'cli/random_population.c', 'cli/ranks.c', 'cli/stats.c',
  'cli/suggest.c', 'cli/table_flags.c',
)

# Formats, problems and evolvers: clients of the public API that the command and tests share.
tool_dependencies = [dependency('zlib'), dependency('libcjson'), opencl, threads, libm, xxhash]
tool_arguments = source_arguments + ['-DXXH_INLINE_ALL']
libtools = static_library(
  'fitcl-tools', tool_sources, tool_kernels,
  c_args: tool_arguments,
  include_directories: tool_includes,
  dependencies: tool_dependencies,
)
tools_dep = declare_dependency(
  link_with: libtools,
  include_directories: tool_includes,
  dependencies: tool_dependencies + internal_dep,
)
