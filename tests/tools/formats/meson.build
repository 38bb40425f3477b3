foreach name : ['numbers', 'files', 'tables', 'npy']
  test_programs += {name: executable('test_' + name, 'test_' + name + '.c', dependencies: support_dep)}
endforeach
