executable(
  'bench_tuning', 'bench_tuning.c', 'workloads.c',
  embed.process('planned_kernels.cl', 'many_genes.c', 'oscillator.c'),
  dependencies: bench_dep,
)
