executable('bench_call', 'bench_call.c', dependencies: bench_dep)
