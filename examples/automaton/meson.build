executable('automaton', 'automaton.c', embed.process('automaton.cl'), dependencies: fitcl_dep)
