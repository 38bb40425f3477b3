support_only_dep = declare_dependency(
  link_with: static_library(
    'test-support', 'support/main.c', 'support/files.c', 'support/process.c',
    dependencies: check, include_directories: source_includes,
  ),
  include_directories: include_directories('support'),
  dependencies: check,
)
support_dep = declare_dependency(dependencies: [support_only_dep, tools_dep])

shared_module('keep-buffers', 'support/keep_buffers.c', dependencies: opencl.partial_dependency(includes: true, compile_args: true))

test_environment = environment({
  'FITCL_BUILD': meson.project_build_root(),
  'FITCL_SOURCE': meson.project_source_root(),
})

# Each folder adds its programs, by name, to this dictionary.
test_programs = {}
subdir('abi')
subdir('base')
subdir('cli')
subdir('engine')
subdir('evolve')
subdir('faults')
subdir('formats')
subdir('function')
subdir('compiler')
subdir('fuzz')
subdir('identity')
subdir('learning')
subdir('mpi')
subdir('plan')
subdir('problems')
subdir('rle')
subdir('tune')

foreach name, program : test_programs
  test(name, program, env: test_environment, timeout: 900)
endforeach
