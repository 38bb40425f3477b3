executable('cart_pole', 'main.c', embed.process('cart_pole.c'), dependencies: [fitcl_dep, libm])
