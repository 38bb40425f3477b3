if clblast.found()
  executable(
    'neuroevolution', 'neuroevolution.c', embed.process('output_layer.cl'),
    dependencies: [fitcl_dep, libm],
  )
endif
