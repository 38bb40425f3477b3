# name, file, individuals, genes, rows, floor over Best C, gene type, working type
workloads = [
  ['rastrigin', 'rastrigin', 65536, 128, 0, '1.0', 'float', 'float'],
  ['wave', 'wave', 16384, 4, 512, '1.3', 'float', 'float'],
  ['predator_prey', 'predator_prey', 16384, 4, 0, '1.3', 'float', 'float'],
  ['wave_rows', 'wave_rows', 250, 4, 40000, '1.3', 'float', 'float'],
  ['ackley_long', 'ackley', 128, 100000, 0, '1.0', 'float', 'float'],
  ['ackley_odd', 'ackley', 100003, 37, 0, '1.0', 'float', 'float'],
  ['ackley_f64', 'ackley', 32768, 100, 0, '1.0', 'double', 'double'],
  ['wave_f64', 'wave', 8191, 4, 333, '1.0', 'double', 'double'],
  ['rosenbrock', 'rosenbrock', 65536, 128, 0, '1.0', 'float', 'float'],
  ['dose_response', 'dose_response', 10007, 3, 257, '1.0', 'float', 'float'],
  ['network', 'network', 4099, 24, 200, '1.0', 'float', 'float'],
  ['huber', 'huber', 16384, 5, 1000, '1.0', 'float', 'float'],
  ['chain', 'chain', 50021, 101, 1024, '1.0', 'unsigned char', 'float'],
  ['arm', 'arm', 50021, 23, 0, '1.0', 'float', 'float'],
  ['mixture', 'mixture', 250, 9, 20000, '1.0', 'float', 'float'],
  ['rastrigin_100', 'rastrigin', 100, 30, 0, '0.7', 'float', 'float'],
  ['rastrigin_1000', 'rastrigin', 1000, 30, 0, '0.8', 'float', 'float'],
  ['wave_100', 'wave', 100, 4, 512, '1.0', 'float', 'float'],
]

baselines = []
entries = []
foreach workload : workloads
  file = workload[1]
  rows = workload[4]
  real = workload[7]
  by_rows = file in ['wave_rows', 'mixture']
  entries += 'X(@0@,@1@,@2@,@3@,@4@)'.format(workload[0], workload[2], rows, workload[5], by_rows.to_int())
  # Unlike the corpus's, this Plain C is inlined and knows the number of genes, as Best C does.
  defines = [
    '-DCORPUS_BEST=1', '-DCORPUS_GENE=' + workload[6], '-DCORPUS_GENES=@0@'.format(workload[3]),
    '-DCORPUS_SCORE=' + real, '-DCORPUS_TABLE_0=' + real, '-DCORPUS_TABLE_1=' + real, '-DCORPUS_TABLE_2=' + real,
    '-DCORPUS_TABLES=' + (rows > 0 ? ',table_0,table_1' : ''), '-DREAL=' + real, '-Dt_rows=@0@'.format(rows),
    '-DCORPUS_FILE="@0@.c"'.format(file), '-DCORPUS_TEXT_HEADER="@0@.c.h"'.format(file), '-DCORPUS_TEXT=@0@_c'.format(file),
  ] + (by_rows ? ['-DCORPUS_TERM_ROWS=t_rows'] : [])
  foreach kind, arguments : {'plain': plain_c_arguments, 'best': best_c_arguments}
    symbol = workload[0] + '_' + kind
    baselines += static_library(
      symbol, '../corpus/baseline.c', embed.process(file + '.c'),
      include_directories: public_includes,
      dependencies: openmp,
      gnu_symbol_visibility: 'hidden',
      c_args: arguments + defines + [
        '-Wno-unused-parameter', '-DCORPUS_SYMBOL=' + symbol,
        '-Dfitness=@0@_fitness'.format(symbol), '-Dterm=@0@_term'.format(symbol),
      ],
    )
  endforeach
endforeach

executable(
  'bench_functions', 'bench_functions.c', embed.process('simple.cl'),
  c_args: '-DWORKLOADS=' + ' '.join(entries),
  include_directories: '../corpus',
  link_with: baselines,
  dependencies: [bench_dep, openmp],
)
