test_programs += {
  'checking': executable('test_checking', 'test_checking.c', embed.process('mistakes.cl'), dependencies: support_dep),
  'packing': executable('test_packing', 'test_packing.c', dependencies: support_dep),
}
