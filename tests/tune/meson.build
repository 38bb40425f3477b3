test_programs += {
  'search': executable('test_search', 'test_search.c', dependencies: support_dep),
}
