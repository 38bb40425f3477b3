openblas = dependency('openblas', required: false)

interpreters = []
foreach real : ['float', 'double']
  interpreters += static_library(
    'interpreter-' + real, 'interpreter.c',
    c_args: best_c_arguments + ['-DREAL=' + real, '-DINTERPRET=interpret_' + real],
    include_directories: tool_includes,
    dependencies: openmp,
  )
endforeach

executable(
  'bench_learning',
  ['main.c', 'symbolic.c'] + (openblas.found() ? ['mlp.c'] : []) +
    (openblas.found() and clblast.found() ? ['product.c'] : []),
  c_args: [
    '-DHAVE_OPENBLAS=@0@'.format(openblas.found().to_int()),
    '-DHAVE_CLBLAST=@0@'.format(clblast.found().to_int()),
  ],
  link_with: interpreters,
  dependencies: [bench_dep, openmp, openblas],
)
