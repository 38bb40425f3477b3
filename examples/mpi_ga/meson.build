if mpi.found()
  executable('mpi_ga', 'main.c', embed.process('rastrigin.cl'), dependencies: fitcl_mpi_dep)
endif
