if mpi.found()
  executable('mpi_ga', 'main.c', embed.process('rastrigin.c'), dependencies: fitcl_mpi_dep)
endif
