test_programs += {
  'evolve': executable(
    'test_evolve', 'test_evolve.c', 'test_ranking.c', 'test_breeding.c', 'test_checkpoint.c',
    'test_command.c', 'test_process.c', 'test_selection.c', 'test_islands.c', 'test_traffic.c',
    'test_front.c', 'test_own_problems.c', 'made_instances.c', 'trial.c',
    dependencies: support_dep,
  ),
}
