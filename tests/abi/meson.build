# Through the shared library, as a program built against an earlier release would call it.
test_programs += {
  'abi': executable('test_abi', 'test_abi.c', dependencies: [fitcl_dep, support_only_dep]),
}
