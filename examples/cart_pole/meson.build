executable('cart_pole', 'main.c', embed.process('cart_pole.cl'), dependencies: [fitcl_dep, libm])
