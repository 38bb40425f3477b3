executable('resident', 'main.c', embed.process('climb.cl'), dependencies: [fitcl_dep, opencl, libm])
