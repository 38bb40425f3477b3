compiler_tests = {
  'programs': ['programs.c', 'loops.c', 'grammar.c', 'loop_grammar.c', 'meanings.c', 'heaps.c'],
  'language': ['forms.c'],
  'passes': ['forms.c'],
  'guards': ['forms.c'],
  'rejection': ['forms.c'],
  'histories': ['forms.c'],
  'pointers': ['forms.c'],
  'refusals': [],
  'unseen': [],
  'linking': ['forms.c'],
  'data': ['forms.c'],
  'reach': ['forms.c'],
  'meanings': ['forms.c'],
  'printing': ['forms.c'],
  'genome_form': ['forms.c'],
  'gpu_forms': ['forms.c'],
  'tuning': ['forms.c'],
}
foreach name, sources : compiler_tests
  test_programs += {
    'compiler-' + name.replace('_', '-'): executable(
      'test_compiler_' + name, 'test_' + name + '.c', sources,
      link_with: scoring, include_directories: include_directories('../function'), dependencies: support_dep,
    ),
  }
endforeach
