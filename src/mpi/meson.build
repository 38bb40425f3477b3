if not mpi.found()
  subdir_done()
endif

# libfitcl hides these stateless helpers, so this library has copies of its own.
mpi_helpers = files('../base/arena.c', '../slice/job.c')
mpi_sources = files('devices.c', 'feeds.c', 'join.c', 'orders.c', 'serve.c', 'takes.c', 'ranks.c', 'wire.c')

libfitcl_mpi = both_libraries(
  'fitcl-mpi', mpi_sources, mpi_helpers,
  c_args: source_arguments + ['-DXXH_INLINE_ALL'],
  include_directories: source_includes,
  dependencies: [fitcl_dep, mpi, opencl.partial_dependency(compile_args: true), threads, libm, xxhash],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

import('pkgconfig').generate(
  libfitcl_mpi,
  description: 'Spreads fitcl evaluations over MPI ranks; compile with mpicc',
  requires: 'fitcl',
)

# What users link.
fitcl_mpi_dep = declare_dependency(link_with: libfitcl_mpi.get_shared_lib(), dependencies: [fitcl_dep, mpi])
meson.override_dependency('fitcl-mpi', fitcl_mpi_dep)

# For programs that have the static libfitcl.
internal_mpi_dep = declare_dependency(
  link_with: static_library('fitcl-mpi-internal', objects: libfitcl_mpi.get_shared_lib().extract_objects(mpi_sources)),
  dependencies: [internal_dep, mpi],
)
