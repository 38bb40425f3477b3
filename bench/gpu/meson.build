gpu_sources = files('main.c', 'race.c')
executable('bench_gpu', gpu_sources, dependencies: corpus_dep)

if not cudart.found()
  subdir_done()
endif

sed = find_program('sed')
gpu_kernels = []
foreach folder, functions : corpus
  foreach name, signature : functions
    ported = custom_target(
      input: ['port.sed', '..' / 'corpus' / folder / name + '.c'],
      output: name + '.cuh',
      command: [sed, '-E', '-f', '@INPUT@'],
      capture: true,
    )
    gpu_kernels += custom_target(
      input: ['kernel.cu', ported],
      output: name + '_kernel.o',
      depend_files: 'peer.h',
      command: [
        nvcc, cuda_arguments, '-I', '@OUTDIR@', '-DCORPUS_NAME=' + name,
        '-DCORPUS_GENES=@0@'.format(signature[1]), '-c', '@INPUT0@', '-o', '@OUTPUT@',
      ],
    )
  endforeach
endforeach

executable(
  'bench_gpu_cuda', gpu_sources, gpu_kernels, cuda.process('peer.cu'),
  c_args: '-DWITH_CUDA',
  dependencies: [corpus_dep, cudart],
  build_by_default: false,
)
