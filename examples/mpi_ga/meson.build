if mpi.found()
  examples += {'mpi_ga': executable('mpi_ga', 'main.c', embed.process('rastrigin.cl'), dependencies: fitcl_mpi_dep)}
endif
