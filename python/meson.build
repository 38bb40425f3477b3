python = import('python').find_installation(pure: false)

python.extension_module(
  '_native',
  'native/arrays.c', 'native/batch.c', 'native/devices.c', 'native/evaluator.c', 'native/exit.c',
  'native/function.c', 'native/module.c', 'native/reports.c',
  c_args: source_arguments,
  include_directories: source_includes,
  link_with: libfitcl.get_static_lib(),
  # A libfitcl of another version in the same process must not stand in for this copy.
  link_args: ['-Wl,--exclude-libs,ALL'],
  dependencies: [python.dependency().as_system(), library_dependencies],
  install: true,
  install_tag: 'python-runtime',
  subdir: 'fitcl',
)

python.install_sources(
  'fitcl/__init__.py', 'fitcl/_arrays.py', 'fitcl/_devices.py', 'fitcl/_error.py',
  'fitcl/_function.py', 'fitcl/_native.pyi', 'fitcl/_process.py', 'fitcl/_request.py',
  'fitcl/_foreign.py', 'fitcl/_structs.py', 'fitcl/py.typed',
  install_tag: 'python-runtime',
  subdir: 'fitcl',
)
