examples += {'function_ga': executable('function_ga', 'main.c', dependencies: [fitcl_dep, libm])}
