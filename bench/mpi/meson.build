if mpi.found()
  executable('bench_mpi', 'bench_mpi.c', embed.process('waves.c', 'first_gene.cl'), dependencies: [bench_dep, internal_mpi_dep])
endif
