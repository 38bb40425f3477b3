executable(
  'bench_engine', 'main.c', 'bare.c', 'balance.c', 'bounds.c', 'overhead.c', 'start.c', embed.process('engine.cl', 'squares_function.c'),
  dependencies: bench_dep,
)
