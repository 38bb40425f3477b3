executable('kernel_ga', 'main.c', embed.process('queens.cl'), dependencies: fitcl_dep)
