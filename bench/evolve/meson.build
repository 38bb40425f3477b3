bench_pagmo = get_variable('pagmo', dependency('', required: false))
bench_evolve_sources = {
  'bench_evolve': ['bench_evolve.c', '../../tests/tools/evolve/made_instances.c'],
  'bench_own': ['bench_own.c'],
}
bench_pagmo_peer = bench_pagmo.found() ? static_library(
  'pagmo-peer', 'pagmo_peer.cpp',
  cpp_args: get_variable('pagmo_arguments', []),
  dependencies: [bench_dep, bench_pagmo],
) : []
foreach name, sources : bench_evolve_sources
  executable(
    name, sources,
    c_args: [
      '-DHAVE_PAGMO=@0@'.format(bench_pagmo.found().to_int()),
      '-DBENCH_SOURCE="@0@"'.format(meson.project_source_root()),
      '-DBENCH_FITCL="@0@"'.format(meson.project_build_root() / 'fitcl'),
    ],
    link_with: bench_pagmo_peer,
    include_directories: '../../tests/tools/evolve',
    dependencies: [bench_dep, bench_pagmo],
  )
endforeach
