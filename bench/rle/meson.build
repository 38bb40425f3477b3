if not add_languages('cpp', required: false, native: false)
  message('bench_rle is left out: it needs a C++ compiler')
  subdir_done()
endif
if not meson.get_compiler('cpp').has_header('boost/compute/version.hpp')
  message('bench_rle is left out: it needs Boost.Compute')
  subdir_done()
endif

rle_peers = static_library(
  'rle-peers', 'plain.c', 'boost.cpp',
  c_args: plain_c_arguments,
  include_directories: public_includes,
  dependencies: [openmp, opencl],
)
executable('bench_rle', 'bench_rle.c', link_with: rle_peers, dependencies: [bench_dep, openmp])

if cudart.found()
  executable(
    'bench_rle_cub', 'bench_rle.c', cuda.process('cub.cu'),
    c_args: '-DWITH_CUB',
    link_with: rle_peers,
    dependencies: [bench_dep, openmp, cudart],
    build_by_default: false,
  )
endif
