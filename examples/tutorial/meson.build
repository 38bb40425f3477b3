executable('original', 'original.c', 'ga.c', 'model.c', dependencies: libm, c_args: '-Wno-unknown-pragmas')
executable('with_fitcl', 'with_fitcl.c', 'ga.c', 'model.c', dependencies: [fitcl_dep, libm])
