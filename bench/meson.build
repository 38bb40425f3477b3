openmp = dependency('openmp', language: 'c')
plain_c_arguments = ['-O3', '-march=' + get_option('bench_cpu'), '-ffp-contract=fast']
best_c_arguments = plain_c_arguments + ['-ffast-math'] + cc.get_supported_arguments('-mprefer-vector-width=512')

# The CUDA peers hold code for each major generation of GPU, so they are built only on request.
nvcc = find_program('nvcc', required: false)
cudart = dependency('', required: false)
if nvcc.found()
  cudart = cc.find_library('cudart', dirs: fs.parent(fs.parent(nvcc.full_path())) / 'lib64', required: false)
  cuda_arguments = [
    '-O3', '-std=c++20', '-arch=all-major', '-Xcompiler', '-fPIC,-fno-exceptions,-fno-threadsafe-statics',
    '-I', meson.project_source_root() / 'include',
  ]
  cuda = generator(nvcc, output: '@BASENAME@.o', arguments: cuda_arguments + ['-c', '@INPUT@', '-o', '@OUTPUT@'])
endif

bench_dep = declare_dependency(
  link_with: static_library('bench-support', 'support/bench.c', include_directories: source_includes, dependencies: openmp),
  include_directories: include_directories('support', '../tests/support'),
  dependencies: [tools_dep, openmp],
)

subdir('bandwidth')
subdir('calls')
subdir('corpus')
subdir('engine')
subdir('evolve')
subdir('formats')
subdir('functions')
subdir('gpu')
subdir('learning')
subdir('mpi')
subdir('problems')
subdir('python')
subdir('rle')
subdir('tuning')
