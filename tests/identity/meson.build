trial_dep = declare_dependency(
  link_with: static_library(
    'trial', 'subject.c', 'trial.c', embed.process('trial.cl', 'drawn.cl'),
    c_args: '-ffp-contract=off',
    include_directories: [source_includes, include_directories('../support')],
  ),
  include_directories: include_directories('.'),
)
test_programs += {'identity': executable('test_identity', 'test_identity.c', dependencies: [trial_dep, support_dep])}
