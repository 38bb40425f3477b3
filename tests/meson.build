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
shared_module(
  'crashing-compiler', 'support/crashing_compiler.c',
  dependencies: opencl.partial_dependency(includes: true, compile_args: true), override_options: ['b_sanitize=none'],
)

test_environment = environment({
  'FITCL_BUILD': meson.project_build_root(),
  'FITCL_SOURCE': meson.project_source_root(),
})

# The helpers that only some programs use.
helper_dependencies = support_dep.partial_dependency(includes: true, compile_args: true)
helpers = static_library(
  'test-helpers', 'support/checksum.c', 'support/fixtures.c', embed.process('support/checksum.cl'),
  dependencies: helper_dependencies,
)
helpers_dep = declare_dependency(link_with: helpers, dependencies: support_dep)

# Each folder adds its programs, by name, to this dictionary. They mirror src/ and tools/fitcl/.
test_programs = {}
foreach folder : [
  'base', 'plan', 'runtime', 'descriptor', 'pipeline', 'slice', 'process',
  'evaluator', 'stand_in',
  'function', 'compiler', 'native',
  'primitives/product', 'primitives/rle', 'tune', 'identity', 'mpi',
  'tools/formats', 'tools/problems', 'tools/evolve', 'tools/cli',
  'abi', 'examples', 'faults', 'fuzz',
]
  subdir(folder)
endforeach

foreach name, program : test_programs
  # The longest goes first, so that the others fill the remaining cores.
  test(name, program, env: test_environment, timeout: 1200, priority: name == 'compiler-programs' ? 1 : 0)
endforeach
