foreach name : ['base', 'crew']
  test_programs += {name: executable('test_' + name, 'test_' + name + '.c', dependencies: support_dep)}
endforeach
