# It must come before the OpenCL loader, and so before a sanitizer's runtime too.
stand_in = shared_library(
  'stand-in', 'costs.c', 'devices.c', 'memory.c', 'queues.c',
  include_directories: source_includes, dependencies: [opencl, threads, libm], override_options: ['b_sanitize=none'],
)
test_programs += {
  'stand-in': executable('test_stand_in', 'test_stand_in.c', link_with: stand_in, dependencies: helpers_dep),
  'stand-in-uploads': executable('test_uploads', 'test_uploads.c', link_with: stand_in, dependencies: helpers_dep),
  'stand-in-calls': executable('test_calls', 'test_calls.c', link_with: stand_in, dependencies: helpers_dep),
  'stand-in-default': executable(
    'test_default', 'test_default.c', link_with: stand_in, dependencies: helpers_dep,
    link_args: '-Wl,--wrap=clock_gettime,--wrap=fitcl_pipeline_create,--wrap=fitcl_schedule_settle',
  ),
}
