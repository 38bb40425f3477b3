test_programs += {
  'evolve': executable(
    'test_evolve', 'test_evolve.c', 'test_ranking.c', 'test_breeding.c', 'test_checkpoint.c',
    'test_command.c', 'test_process.c', 'test_selection.c', 'test_islands.c', 'test_traffic.c',
    'test_front.c', 'test_own_problems.c', 'test_placement.c', 'made_instances.c', 'trial.c',
    'test_faults.c', 'test_equalities.c',
    dependencies: support_dep,
  ),
  'evolve-generation': executable(
    'test_generation', 'test_generation.c',
    include_directories: '../../stand_in', link_with: stand_in, dependencies: support_dep,
  ),
}
