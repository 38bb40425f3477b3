openmp = dependency('openmp', language: 'c')
plain_c_arguments = ['-O3', '-march=native', '-ffp-contract=fast']
best_c_arguments = plain_c_arguments + ['-ffast-math'] + cc.get_supported_arguments('-mprefer-vector-width=512')

bench_dep = declare_dependency(
  link_with: static_library('bench-support', 'support/bench.c', include_directories: source_includes),
  include_directories: include_directories('support', '../tests/support'),
  dependencies: tools_dep,
)

foreach file : run_command(list, '*/meson.build', check: true).stdout().split()
  subdir(fs.parent(file))
endforeach
