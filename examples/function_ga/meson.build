executable('function_ga', 'main.c', dependencies: [fitcl_dep, libm])
