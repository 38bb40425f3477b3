test_programs += {
  'search': executable('test_search', 'test_search.c', dependencies: support_dep),
  'tune': executable('test_tune', 'test_tune.c', dependencies: support_dep),
}
