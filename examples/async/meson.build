executable('async', 'async.c', embed.process('chain.cl'), dependencies: fitcl_dep)
