executable('bench_formats', 'bench_formats.c', dependencies: bench_dep)
