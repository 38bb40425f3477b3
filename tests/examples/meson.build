foreach name : ['embedding', 'functions', 'learning', 'tutorial']
  test_programs += {
    'examples-' + name: executable(
      'test_examples_' + name, 'test_' + name + '.c', dependencies: [support_dep, dependency('libpng')],
    ),
  }
endforeach
if get_variable('pagmo', dependency('', required: false)).found()
  test_programs += {'pagmo': executable(
    'test_pagmo', 'test_pagmo.cpp', 'built_in.c',
    cpp_args: pagmo_arguments,
    dependencies: [support_dep, pagmo],
  )}
endif
