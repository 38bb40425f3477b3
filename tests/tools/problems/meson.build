test_programs += {
  'instances': executable('test_instances', 'test_instances.c', dependencies: support_dep),
  'problems': executable(
    'test_problems', 'test_problems.c', 'trial.c', 'permutations.c', 'bits.c', 'reals.c', 'published.c',
    dependencies: support_dep,
    link_args: '-Wl,--wrap=fitcl_target_device',
  ),
}
foreach name : ['mlp', 'symbolic']
  test_programs += {name: executable('test_' + name, 'test_' + name + '.c', dependencies: helpers_dep)}
endforeach
