foreach name : ['evaluator', 'schedule', 'asynchronous', 'resident', 'integers']
  test_programs += {name: executable('test_' + name, 'test_' + name + '.c', dependencies: helpers_dep)}
endforeach
test_programs += {'arrays': executable('test_arrays', 'test_arrays.c', dependencies: support_dep)}
test_programs += {'sizes': executable('test_sizes', 'test_sizes.c', dependencies: support_dep)}
