if mpi.found()
  executable(
    'ranks', 'ranks.c', 'probe.c', 'calls.c', 'failures.c', embed.process('probe.cl'),
    dependencies: [trial_dep, internal_mpi_dep],
    link_args: ['-Wl,--wrap=malloc', '-Wl,--wrap=calloc'],
  )
endif

test_programs += {
  'mpi': executable(
    'test_mpi', 'test_mpi.c', '../../src/mpi/takes.c',
    c_args: ['-DWITH_MPI=@0@'.format(mpi.found().to_int()), '-DWITH_EXAMPLES=@0@'.format(get_option('examples').to_int())],
    dependencies: support_dep,
  ),
}
