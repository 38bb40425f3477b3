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
names = []
foreach workload : workloads
  file = workload[1]
  names += 'X(@0@)'.format(workload[0])
  foreach kind, arguments : {'plain': plain_c_arguments, 'best': best_c_arguments}
    baselines += static_library(
      workload[0] + '-' + kind, 'baseline.c', embed.process(file + '.cl'),
      dependencies: openmp,
      c_args: arguments + [
        '-DSYMBOL=@0@_@1@'.format(workload[0], kind), '-DNAME="@0@"'.format(workload[0]),
        '-DSOURCE_FILE="@0@.cl"'.format(file), '-DTEXT_HEADER="@0@.cl.h"'.format(file), '-DTEXT=@0@_cl'.format(file),
        '-DCOUNT=@0@'.format(workload[2]), '-DFIT_GENES=@0@'.format(workload[3]), '-DROWS=@0@'.format(workload[4]),
        '-DFLOOR=' + workload[5], '-DGENE=' + workload[6], '-DREAL=' + workload[7],
        '-DBY_ROWS=@0@'.format((file in ['wave_rows', 'mixture']).to_int()),
      ],
    )
  endforeach
endforeach

executable(
  'bench_functions', 'bench_functions.c', embed.process('simple.cl'),
  c_args: '-DWORKLOADS=' + ' '.join(names),
  link_with: baselines,
  dependencies: [bench_dep, openmp],
)
