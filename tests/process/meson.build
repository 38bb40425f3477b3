foreach name : ['guest', 'small_batches']
  test_programs += {name.replace('_', '-'): executable('test_' + name, 'test_' + name + '.c', dependencies: helpers_dep)}
endforeach
executable('openmp_host', 'openmp_host.c', dependencies: [internal_dep, dependency('openmp', language: 'c')])
