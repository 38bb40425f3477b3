test_programs += {'product': executable('test_product', 'test_product.c', dependencies: helpers_dep)}
