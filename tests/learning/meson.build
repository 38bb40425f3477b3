foreach name : ['product', 'mlp', 'symbolic', 'images', 'learning_examples']
  test_programs += {name: executable(
    'test_' + name, 'test_' + name + '.c', 'fixtures.c',
    dependencies: [support_dep, dependency('libpng')],
  )}
endforeach
