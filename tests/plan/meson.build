test_programs += {
  'plan': executable(
    'test_plan', 'test_plan.c', 'made_up.c', 'grids.c', 'occupancy.c', 'advice.c', 'validator.c', 'property.c',
    dependencies: support_dep,
  ),
  'tiles': executable('test_tiles', 'test_tiles.c', embed.process('stencil.cl'), dependencies: support_dep),
}
