project(
  'fitcl', 'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'cpp_std=c++20', 'buildtype=release', 'optimization=2', 'warning_level=2'],
)

fs = import('fs')
cc = meson.get_compiler('c')

parts = meson.project_version().split('.')
version_lines = '#define FITCL_VERSION "@0@"\n#define FITCL_VERSION_NUMBER @1@\n'.format(
  meson.project_version(), parts[0].to_int() * 10000 + parts[1].to_int() * 100 + parts[2].to_int(),
)
assert(fs.read('include/fitcl/base.h').contains(version_lines), 'include/fitcl/base.h must have:\n' + version_lines)

add_project_arguments('-D_GNU_SOURCE', '-DCL_TARGET_OPENCL_VERSION=120', language: 'c')
strict_warnings = cc.get_supported_arguments(
  '-Wpedantic', '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
  '-Wformat=2', '-Wundef', '-Wvla', '-Wwrite-strings', '-Wno-overlength-strings',
)
# Host code computes exact distances and reference values, so it never contracts into fma.
source_arguments = strict_warnings + ['-ffp-contract=off']

opencl = dependency('OpenCL')
threads = dependency('threads')
libm = cc.find_library('m', required: false)
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
elfutils = [dependency('libdw'), dependency('libelf')]
clblast = dependency('clblast', required: get_option('clblast'))
mpi = dependency('mpi', language: 'c', required: get_option('mpi'))

public_includes = include_directories('include')
source_includes = include_directories('include', 'src')

# embed.process('x.cl') gives the header "x.cl.h", which holds the file as the string x_cl.
embed_program = executable('embed', 'scripts/embed.c', native: true)
embed = generator(embed_program, output: '@PLAINNAME@.h', arguments: ['@OUTPUT@', '@INPUT@'])

# As another project's subproject, only the libraries are built.
with_command = get_option('command') and not meson.is_subproject()

subdir('cl')
subdir('src')
if with_command
  subdir('tools/fitcl')
endif

if get_option('python')
  subdir('python')
endif

install_subdir('include/fitcl', install_dir: get_option('includedir'), exclude_files: mpi.found() ? [] : ['mpi.h'])

# Here, so that the command lies at the top of the build folder.
if with_command
  fitcl_command = executable('fitcl', cli_sources, dependencies: tools_dep, c_args: source_arguments, install: true)
  if meson.can_run_host_binaries()
    custom_target(
      input: 'tools/fitcl/cli/fitcl.1.in', output: 'fitcl.1', capture: true,
      command: [find_program('scripts/make-man-page'), fitcl_command, '@INPUT@'],
      install: true, install_dir: get_option('mandir') / 'man1',
    )
  endif
  if mpi.found()
    # `--mpi` hands over to this twin, so that fitcl itself needs no MPI.
    executable(
      'fitcl-mpi', 'tools/fitcl/cli/mpi/collective.c', 'tools/fitcl/cli/mpi/islands.c',
      'tools/fitcl/cli/mpi/ranks.c',
      objects: fitcl_command.extract_all_objects(recursive: false),
      dependencies: [tools_dep, internal_mpi_dep], c_args: source_arguments, install: true,
    )
  endif
endif

check = dependency('check', required: get_option('tests'))
if with_command and get_option('examples')
  subdir('examples')
endif
if with_command and check.found()
  subdir('tests')
endif
if with_command and get_option('bench')
  subdir('bench')
endif
