foreach name : ['devices', 'programs']
  test_programs += {name: executable('test_' + name, 'test_' + name + '.c', dependencies: helpers_dep)}
endforeach
test_programs += {
  'messages': executable(
    'test_messages', 'test_messages.c', dependencies: support_dep, link_args: '-Wl,--wrap=clGetProgramBuildInfo',
  ),
}
nvidia_driver = shared_library('nvidia-opencl', 'nvidia_driver.c', soversion: '1', override_options: ['b_sanitize=none'])
test_programs += {
  'nvidia': executable(
    'test_nvidia', 'test_nvidia.c', dependencies: helpers_dep, link_depends: nvidia_driver,
    link_args: '-Wl,--wrap=access',
  ),
}
