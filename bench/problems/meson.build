problem_baselines = [
  static_library('problems-plain-c', 'tours.c', c_args: plain_c_arguments + '-DBUILD=plain', dependencies: openmp),
  static_library('problems-best-c', 'tours.c', 'baselines.c', c_args: best_c_arguments + '-DBUILD=best', dependencies: openmp),
]

executable(
  'bench_problems', 'bench_problems.c', 'instances.c', embed.process('simple_tsp.cl'),
  link_with: problem_baselines,
  dependencies: [bench_dep, openmp],
)
