if is_variable('stand_in')
  executable(
    'simulate_overlap', 'simulate_overlap.c',
    include_directories: '../../tests/stand_in', link_with: stand_in, dependencies: bench_dep,
  )
endif
