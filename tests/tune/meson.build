test_programs += {
  'search': executable(
    'test_search', 'test_search.c', dependencies: support_dep,
    link_args: '-Wl,--wrap=clock_gettime,--wrap=fitcl_pipeline_create,--wrap=fitcl_slots_create,--wrap=fitcl_job_run',
  ),
  'tune': executable('test_tune', 'test_tune.c', dependencies: support_dep),
}
