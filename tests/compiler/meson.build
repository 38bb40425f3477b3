test_programs += {
  'compiler-programs': executable(
    'test_compiler_programs', 'test_programs.c', 'programs.c',
    link_with: scoring, include_directories: include_directories('../function'), dependencies: support_dep,
  ),
}
