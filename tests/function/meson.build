function_sources = {
  'translation': ['language.cl'],
  'language': ['language.cl', 'opencl_only.cl'],
  'math': ['every_function.cl', 'other_arithmetic.cl'],
  'exact': [],
  'division': [],
  'habits': [],
  'genes': [],
  'walk': ['walks.cl'],
  'rows': [],
  'random': [],
}
scoring = static_library('test-scoring', 'scoring.c', dependencies: helper_dependencies)
foreach name, kernels : function_sources
  sources = ['test_' + name + '.c']
  foreach kernel : kernels
    sources += embed.process(kernel)
  endforeach
  test_programs += {
    'function-' + name: executable('test_function_' + name, sources, link_with: scoring, dependencies: support_dep),
  }
endforeach
