executable('original', 'original.c', 'ga.c', 'model.c', 'record.c', dependencies: libm, c_args: '-Wno-unknown-pragmas')
executable('with_fitcl', 'with_fitcl.c', 'ga.c', dependencies: [fitcl_dep, libm])
executable('make_river', 'make_river.c', 'model.c', 'record.c', dependencies: libm)
