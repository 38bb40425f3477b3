executable('mixture', 'main.c', embed.process('mixture.cl'), dependencies: [fitcl_dep, libm])
