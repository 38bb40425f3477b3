libpng = dependency('libpng', required: false)
if libpng.found()
  executable(
    'picture', 'picture.c', 'image.c', embed.process('ellipses.cl'),
    dependencies: [fitcl_dep, libm, libpng],
  )
endif
