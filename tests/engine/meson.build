foreach name : ['evaluator']
  test_programs += {
    name: executable('test_' + name, 'test_' + name + '.c', 'checksum.c', embed.process('checksum.cl'), dependencies: support_dep),
  }
endforeach
