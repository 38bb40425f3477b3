if not get_option('fuzz')
  subdir_done()
endif

fuzz_arguments = tool_arguments + ['-ffunction-sections', '-fdata-sections', '-fsanitize=fuzzer-no-link']
fuzz_link_arguments = ['-fsanitize=fuzzer', '-Wl,--gc-sections,-z,start-stop-gc']

# The readers alone, so that an instrumented build takes seconds. The linker drops the functions
# that lead from them into the rest of the project.
executable(
  'fuzz_readers', 'fuzz_readers.c', 'readers.c', 'seeds.c', format_sources,
  files(
    '../../src/base/error.c', '../../src/base/file.c', '../../src/base/text.c', '../../src/base/type.c',
    '../../tools/fitcl/evolve/checkpoint.c', '../../tools/fitcl/evolve/state.c', '../../tools/fitcl/problems/symbolic_text.c',
  ),
  c_args: fuzz_arguments,
  link_args: fuzz_link_arguments,
  include_directories: [tool_includes, include_directories('../support')],
  dependencies: [dependency('zlib'), libm, xxhash],
)

executable(
  'fuzz_compiler', 'fuzz_compiler.c', '../compiler/programs.c', compiler_sources, compiler_preludes,
  files('../../src/base/arena.c', '../../src/base/error.c', '../../src/base/text.c', '../../src/base/type.c'),
  files('../../src/base/file.c', '../../src/base/thread.c'),
  c_args: fuzz_arguments,
  link_args: fuzz_link_arguments,
  include_directories: [source_includes, include_directories('../compiler', '../support')],
  dependencies: libm,
)
