test_programs += {
  'descriptor': executable('test_descriptor', 'test_descriptor.c', embed.process('descriptor.cl'), dependencies: helpers_dep),
}
