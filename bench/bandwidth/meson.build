bandwidth_sources = ['main.c', embed.process('rastrigin_function.c')]
executable('bench_bandwidth', bandwidth_sources, dependencies: bench_dep)

if cudart.found()
  executable(
    'bench_bandwidth_cuda', bandwidth_sources, cuda.process('peer.cu'),
    c_args: '-DWITH_CUDA',
    dependencies: [bench_dep, cudart],
    build_by_default: false,
  )
endif
