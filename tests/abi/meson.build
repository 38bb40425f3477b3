# Through the shared library, as a program built against an earlier release would call it.
hidden_helpers = files('../../src/base/arena.c', '../../src/base/file.c', '../../src/base/text.c')
test_programs += {
  'abi': executable(
    'test_abi', 'test_abi.c', hidden_helpers,
    include_directories: source_includes, dependencies: [fitcl_dep, support_only_dep],
  ),
}
