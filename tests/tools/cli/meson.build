foreach name : ['usage', 'eval', 'plain_c']
  test_programs += {name.replace('_', '-'): executable('test_' + name, 'test_' + name + '.c', dependencies: support_dep)}
endforeach
test_programs += {
  'planning': executable(
    'test_planning', 'test_planning.c',
    '../../../tools/fitcl/cli/population.c', '../../../tools/fitcl/cli/random_population.c',
    dependencies: support_dep,
  ),
}
