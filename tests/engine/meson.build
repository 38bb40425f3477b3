checksum_dep = declare_dependency(
  link_with: static_library('checksum', 'checksum.c', embed.process('checksum.cl'), dependencies: support_dep.partial_dependency(includes: true, compile_args: true)),
  include_directories: include_directories('.'),
  dependencies: support_dep,
)

foreach name : ['devices', 'programs', 'descriptor', 'arguments', 'evaluator', 'stages', 'schedule', 'asynchronous']
  kernels = fs.exists(name + '.cl') ? embed.process(name + '.cl') : []
  test_programs += {name: executable('test_' + name, 'test_' + name + '.c', kernels, dependencies: checksum_dep)}
endforeach
