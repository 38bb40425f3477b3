# Any kernel can include the library's files as <fitcl/NAME>.
library_kernels = custom_target(
  input: ['meson.build'] + run_command(list, '*.cl function/*.cl rle/*.cl product/*.cl', check: true).stdout().split(),
  output: 'library_kernels.h',
  command: [embed_program, '@OUTPUT@', '@INPUT@'],
)

tool_kernels = []
foreach file : run_command(list, 'problems/*.cl evolve/*.cl', check: true).stdout().split()
  tool_kernels += embed.process(file)
endforeach
