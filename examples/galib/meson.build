if add_languages('cpp', required: false, native: false)
  galib = meson.get_compiler('cpp').find_library('ga', has_headers: 'ga/ga.h', required: false)
  if galib.found()
    executable(
      'galib', 'galib.cpp', embed.process('valley.c'),
      cpp_args: ['-std=c++20', '-Wno-missing-field-initializers'],
      dependencies: [fitcl_dep, galib],
    )
  endif
endif
