bench_pagmo = get_variable('pagmo', dependency('', required: false))
executable(
  'bench_evolve', 'bench_evolve.c', '../../tests/tools/evolve/made_instances.c',
  bench_pagmo.found() ? 'pagmo_peer.cpp' : [],
  c_args: '-DHAVE_PAGMO=@0@'.format(bench_pagmo.found().to_int()),
  cpp_args: get_variable('pagmo_arguments', []),
  include_directories: '../../tests/tools/evolve',
  dependencies: [bench_dep, bench_pagmo],
)
