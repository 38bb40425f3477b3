# name: gene type, genes, score type, types of the tables. problems.c has the inputs.
corpus = {
  'samples': {
    'rot_rastrigin': ['double', 20, 'double', ['double', 'double']],
    'stepped_beam': ['double', 48, 'double', ['double']],
    'kepler_rv': ['double', 6, 'double', ['double', 'double']],
    'cart_pole': ['float', 5, 'float', ['float']],
    'ma_backtest': ['double', 7, 'double', ['double']],
    'seir_rk4': ['double', 7, 'double', ['double']],
    'job_shop': ['int', 150, 'double', ['int', 'int']],
    'keys_vrp': ['float', 50, 'float', ['float', 'float', 'int']],
    'lj_cutoff': ['float', 114, 'float', []],
    'linear_gp': ['int', 32, 'double', ['int', 'int']],
  },
  'holdout': {
    'portfolio': ['double', 24, 'double', ['double', 'double', 'double']],
    'power_dispatch': ['double', 42, 'double', ['double']],
    'solar_cell': ['double', 5, 'double', ['double', 'double']],
    'moon_lander': ['float', 32, 'float', []],
    'microgrid': ['double', 6, 'double', ['double', 'double', 'double']],
    'drone_path': ['float', 18, 'float', []],
    'server_packing': ['unsigned char', 120, 'int', ['int', 'int', 'unsigned char']],
    'kiln_batches': ['double', 40, 'double', ['int', 'int', 'int']],
    'wind_farm': ['double', 60, 'double', []],
    'stack_machine': ['unsigned char', 40, 'double', ['double', 'double', 'double']],
  },
  'long': {
    'wave_fit': ['double', 4, 'double', ['double', 'double']],
    'rastrigin': ['float', 1000, 'float', []],
  },
}

# The floors were set against the compiler's own choice of vector width, so best_c_arguments is not used.
corpus_c_arguments = {
  'plain': plain_c_arguments + ['-DCORPUS_BEST=0'],
  'best': plain_c_arguments + ['-DCORPUS_BEST=1', '-ffast-math'],
}

ispc = find_program('ispc', required: false)
ispc_targets = []
ispc_maths = ['default']
corpus_sources = files('bench_corpus.c', 'ports.c')
libmvec = dependency('', required: false)
if ispc.found() and host_machine.cpu_family() == 'x86_64'
  ispc_targets = ['avx2-i32x8', 'avx2-i32x16', 'avx512skx-i32x16']
  libmvec = cc.find_library('mvec', required: false)
  if libmvec.found() and cc.has_function('_ZGVdN4vv_atan2', dependencies: libmvec)
    ispc_maths += 'svml'
    corpus_sources += files('ispc/svml.c', 'ispc/svml_avx512.c')
  endif
endif

corpus_baselines = []
corpus_ports = []
foreach folder, functions : corpus
  foreach name, signature : functions
    tables = signature[3]
    defines = [
      '-DCORPUS_GENE=' + signature[0], '-DCORPUS_GENES=@0@'.format(signature[1]), '-DCORPUS_SCORE=' + signature[2],
    ]
    passed = ''
    foreach i : range(3)
      defines += '-DCORPUS_TABLE_@0@=@1@'.format(i, tables.get(i, 'int'))
      passed += i < tables.length() ? ',table_@0@'.format(i) : ''
    endforeach
    defines += '-DCORPUS_TABLES=' + passed

    source = folder / name + '.c'
    foreach kind, arguments : corpus_c_arguments
      symbol = name + '_' + kind
      corpus_baselines += static_library(
        symbol, 'baseline.c', embed.process(source),
        include_directories: public_includes,
        dependencies: openmp,
        override_options: 'c_std=gnu17',
        # In position-independent code, gcc does not inline a function that others can see.
        gnu_symbol_visibility: 'hidden',
        c_args: arguments + defines + [
          '-Wno-unused-parameter', '-Dfitness=@0@_fitness'.format(symbol), '-DCORPUS_SYMBOL=' + symbol,
          '-DCORPUS_FILE="@0@"'.format(source), '-DCORPUS_TEXT_HEADER="@0@.c.h"'.format(name),
          '-DCORPUS_TEXT=@0@_c'.format(name),
        ],
      )
    endforeach

    port = 'ispc' / name + '.ispc'
    foreach target : fs.exists(port) ? ispc_targets : []
      foreach maths : ispc_maths
        symbol = '_'.join(name, target.underscorify(), maths)
        corpus_ports += 'X(@0@,@1@,@2@)'.format(name, target.underscorify(), maths)
        corpus_sources += custom_target(
          input: 'ispc/block.ispc',
          output: symbol + '.o',
          depend_files: port,
          command: [
            ispc, '@INPUT@', '-o', '@OUTPUT@', '-O3', '--woff', '--pic', '--target=' + target, '--math-lib=' + maths,
            defines, '-DCORPUS_SYMBOL=' + symbol, '-DCORPUS_FILE="@0@.ispc"'.format(name),
          ],
        )
      endforeach
    endforeach
  endforeach
endforeach

corpus_dep = declare_dependency(
  link_with: static_library(
    'corpus', 'inputs.c', 'problems.c', 'scores.c',
    link_with: corpus_baselines,
    dependencies: bench_dep,
  ),
  include_directories: include_directories('.'),
  dependencies: bench_dep,
)

executable(
  'bench_corpus', corpus_sources,
  c_args: '-DCORPUS_PORTS=' + ' '.join(corpus_ports),
  dependencies: [corpus_dep, libmvec],
)
