executable('bench_copy', 'bench_copy.c', dependencies: bench_dep)
if is_variable('stand_in')
  foreach name : ['simulate_calls', 'simulate_overlap']
    executable(
      name, name + '.c',
      include_directories: '../../tests/stand_in', link_with: stand_in, dependencies: bench_dep,
    )
  endforeach
endif
