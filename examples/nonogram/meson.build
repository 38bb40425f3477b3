executable('nonogram', 'nonogram.c', embed.process('nonogram_rules.cl'), dependencies: [fitcl_dep, libm])
