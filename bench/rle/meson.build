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

# `meson compile -C build bench_rle_cub`. It holds code for each major generation of GPU.
nvcc = find_program('nvcc', required: false)
if nvcc.found()
  cuda_root = fs.parent(fs.parent(nvcc.full_path()))
  cudart = cc.find_library('cudart', dirs: cuda_root / 'lib64', required: false)
  if cudart.found()
    cub_object = custom_target(
      input: 'cub.cu',
      output: 'cub.o',
      command: [
        nvcc, '-O3', '-std=c++20', '-arch=all-major', '-Xcompiler', '-fPIC',
        '-I', meson.project_source_root() / 'include', '-c', '@INPUT@', '-o', '@OUTPUT@',
      ],
      depend_files: 'peers.h',
    )
    executable(
      'bench_rle_cub', 'bench_rle.c', cub_object,
      c_args: '-DWITH_CUB',
      link_with: rle_peers,
      dependencies: [bench_dep, openmp, cudart],
      build_by_default: false,
    )
  endif
endif
