test_programs += {
  'evolve': executable(
    'test_evolve', 'test_evolve.c', 'test_ranking.c', 'test_breeding.c', 'test_checkpoint.c',
    'test_command.c', 'test_process.c', 'test_embedding.c', 'made_instances.c',
    dependencies: support_dep,
  ),
}
if get_variable('pagmo', dependency('', required: false)).found()
  test_programs += {'pagmo': executable(
    'test_pagmo', 'test_pagmo.cpp', 'built_in.c',
    cpp_args: pagmo_arguments,
    dependencies: [support_dep, pagmo],
  )}
endif
