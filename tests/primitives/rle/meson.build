test_programs += {
  'rle': executable(
    'test_rle',
    'test_rle.c', 'reference.c', 'policy_cases.c', 'encode_cases.c', 'call_cases.c',
    'stage_cases.c', 'nonogram_cases.c', 'command_cases.c',
    dependencies: support_dep,
  ),
}
