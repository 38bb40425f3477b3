executable('roster', 'roster.c', embed.process('roster_rules.cl'), dependencies: [fitcl_dep, libm])
