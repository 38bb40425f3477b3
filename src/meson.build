library_sources = files(run_command(list, 'base/*.c plan/*.c runtime/*.c descriptor/*.c evaluator/*.c function/*.c primitives/*.c primitives/*/*.c tune/*.c', check: true).stdout().split())
library_dependencies = [opencl, threads, libm, xxhash, clblast]

libfitcl = both_libraries(
  'fitcl', library_sources, library_kernels,
  c_args: source_arguments + [
    '-DXXH_INLINE_ALL',
    '-DFITCL_VERSION="@0@"'.format(meson.project_version()),
    '-DFITCL_HAVE_CLBLAST=@0@'.format(clblast.found().to_int()),
  ],
  include_directories: source_includes,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

import('pkgconfig').generate(libfitcl, description: 'Scores genetic-algorithm populations on OpenCL devices')

# What users link.
fitcl_dep = declare_dependency(link_with: libfitcl.get_shared_lib(), include_directories: public_includes)
meson.override_dependency('fitcl', fitcl_dep)

# For tests and benchmarks that look inside.
internal_dep = declare_dependency(
  link_with: libfitcl.get_static_lib(),
  include_directories: source_includes,
  dependencies: library_dependencies,
)

if fs.exists('mpi/meson.build')
  subdir('mpi')
endif

if with_command
  tool_dependencies = [dependency('zlib'), dependency('libcjson'), opencl, threads, libm, xxhash]
  tool_arguments = source_arguments + ['-DXXH_INLINE_ALL']
  format_sources = files(run_command(list, 'formats/*.c', check: true).stdout().split())
  tool_sources = format_sources + files(run_command(list, 'problems/*.c evolve/*.c', check: true).stdout().split())
  cli_sources = []
  foreach source : run_command(list, 'cli/*.c', check: true).stdout().split()
    if source != 'cli/main.c'
      cli_sources += files(source)
    endif
  endforeach

  # Formats, problems and evolvers: clients of the public API that the command and tests share.
  libtools = static_library(
    'fitcl-tools', tool_sources, tool_kernels,
    c_args: tool_arguments,
    include_directories: source_includes,
    dependencies: tool_dependencies,
  )
  tools_dep = declare_dependency(link_whole: libtools, dependencies: tool_dependencies + internal_dep)
  cli_dep = declare_dependency(sources: cli_sources, dependencies: tools_dep)
endif
