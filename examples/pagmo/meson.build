# The tests and the benchmark use these two as well.
pagmo = dependency('', required: false)
# meson 1.0 ignores the project's cpp_std for a language that is added later.
pagmo_arguments = ['-std=c++20', '-Wno-missing-field-initializers']

if add_languages('cpp', required: false, native: false)
  # Debian's package has no pkg-config file.
  pagmo_library = meson.get_compiler('cpp').find_library('pagmo', has_headers: 'pagmo/config.hpp', required: false)
  serialization = meson.get_compiler('cpp').find_library('boost_serialization', required: false)
  if pagmo_library.found() and serialization.found()
    pagmo = declare_dependency(
      include_directories: include_directories('.'),
      dependencies: [pagmo_library, serialization, threads],
    )
    executable(
      'nsga2', 'nsga2.cpp', embed.process('zdt1.c'),
      cpp_args: pagmo_arguments,
      dependencies: [fitcl_dep, pagmo],
    )
  endif
endif
