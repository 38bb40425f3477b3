foreach name : ['devices', 'programs']
  test_programs += {name: executable('test_' + name, 'test_' + name + '.c', dependencies: helpers_dep)}
endforeach
test_programs += {
  'messages': executable(
    'test_messages', 'test_messages.c', dependencies: support_dep, link_args: '-Wl,--wrap=clGetProgramBuildInfo',
  ),
}
