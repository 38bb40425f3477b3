# Any kernel can include the library's files as <fitcl/NAME>.
library_kernel_files = files(
  'check_locals.cl', 'indices.cl',
  'random.cl', 'tile.cl', 'c_headers/c_math.cl', 'c_headers/c_stdint.cl',
  'function/function_common.cl', 'function/function_finish.cl', 'function/function_group.cl',
  'function/function_kernel.cl', 'function/function_lanes.cl', 'function/function_scalar.cl',
  'function/function_total.cl', 'function/function_transpose.cl',
  'function/function_walk.cl', 'function/function_lookup.cl', 'function/function_masks.cl',
  'function/function_written.cl',
  'function/math.cl',
  'function/math_circular.cl', 'function/math_constants.cl', 'function/math_exponential.cl',
  'function/math_division.cl', 'function/math_names.cl',
  'function/math_lanes.cl', 'function/math_power.cl',
  'rle/rle_alone.cl', 'rle/rle_call.cl', 'rle/rle_decode.cl', 'rle/rle_emit.cl', 'rle/rle_group.cl',
  'rle/rle_lines.cl', 'rle/rle_look_back.cl', 'rle/rle_mark.cl', 'rle/rle_marks.cl',
  'rle/rle_multi_pass.cl', 'rle/rle_segments.cl', 'rle/rle_single_pass.cl', 'rle/rle_tile.cl',
  'rle/rle_together.cl',
  'product/repack.cl',
)
library_kernels = custom_target(
  input: library_kernel_files,
  output: 'library_kernels.h',
  command: [embed_program, '@OUTPUT@', '@INPUT@'],
)

# What the compiler reads in front of a fitness function.
compiler_preludes = embed.process(
  'c_headers/c_builtins.cl', 'c_headers/c_library.cl', 'c_headers/c_limits.cl', 'c_headers/c_memory.cl',
  'c_headers/c_predefined.cl', 'c_headers/c_standard.cl',
)
