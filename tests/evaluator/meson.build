foreach name : ['evaluator', 'schedule', 'asynchronous', 'resident']
  test_programs += {name: executable('test_' + name, 'test_' + name + '.c', dependencies: helpers_dep)}
endforeach
