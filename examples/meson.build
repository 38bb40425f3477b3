examples = {}
foreach file : run_command(list, '*/meson.build', check: true).stdout().split()
  subdir(fs.parent(file))
endforeach
