test_programs += {'base': executable('test_base', 'test_base.c', dependencies: support_dep)}
