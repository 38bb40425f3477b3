function_sources = {
  'translation': ['language.cl'],
  'language': ['language.cl', 'opencl_only.cl'],
  'math': ['every_function.cl'],
  'habits': [],
  'genes': [],
  'walk': ['walks.cl'],
  'rows': [],
  'random': [],
  'examples': [],
}
scoring = static_library('test-scoring', 'scoring.c', dependencies: support_dep.partial_dependency(includes: true, compile_args: true), include_directories: source_includes)
foreach name, kernels : function_sources
  sources = ['test_' + name + '.c']
  foreach kernel : kernels
    sources += embed.process(kernel)
  endforeach
  test_programs += {
    'function-' + name: executable('test_function_' + name, sources, link_with: scoring, dependencies: support_dep),
  }
endforeach
