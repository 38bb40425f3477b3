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
foreach file : run_command(list, '*/meson.build', check: true).stdout().split()
  subdir(fs.parent(file))
endforeach

foreach name, program : test_programs
  test(name, program, env: test_environment, timeout: 900)
endforeach
