executable('mixture', 'main.c', embed.process('mixture.c'), dependencies: [fitcl_dep, libm])
