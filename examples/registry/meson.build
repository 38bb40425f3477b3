executable('registry', 'main.c', embed.process('bit_problems.cl'), dependencies: fitcl_dep)
