foreach name : ['state', 'host', 'check', 'programs']
  test_programs += {
    'native-' + name: executable('test_native_' + name, 'test_' + name + '.c', dependencies: support_dep),
  }
endforeach
