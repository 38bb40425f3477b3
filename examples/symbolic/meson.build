executable(
  'symbolic', 'symbolic.c', embed.process('postfix.cl'),
  dependencies: [fitcl_dep, libm],
)
