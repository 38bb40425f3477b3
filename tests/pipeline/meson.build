foreach name : ['arguments', 'stages', 'images']
  kernels = fs.exists(name + '.cl') ? embed.process(name + '.cl') : []
  test_programs += {name: executable('test_' + name, 'test_' + name + '.c', kernels, dependencies: helpers_dep)}
endforeach
