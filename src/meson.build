compiler_sources = files(
  'compiler/compiler.c', 'compiler/emit/access.c', 'compiler/emit/call.c',
  'compiler/emit/meeting.c', 'compiler/emit/parts.c', 'compiler/emit/routines.c',
  'compiler/emit/statement.c', 'compiler/emit/value.c', 'compiler/front/attribute.c',
  'compiler/front/calls/builtin_call.c', 'compiler/front/calls/call.c', 'compiler/front/declaration.c',
  'compiler/front/declarator.c', 'compiler/front/expression.c',
  'compiler/front/initializer.c', 'compiler/front/calls/intrinsic.c', 'compiler/front/jump.c',
  'compiler/front/calls/indirect.c', 'compiler/front/calls/unavailable.c',
  'compiler/front/entry/adapter.c', 'compiler/front/entry/entry.c', 'compiler/front/language.c',
  'compiler/front/entry/genome_entry.c', 'compiler/front/entry/pointer_entry.c',
  'compiler/front/linking/data.c', 'compiler/memory/given.c',
  'compiler/memory/lengths.c',
  'compiler/front/name.c', 'compiler/front/tolerance.c',
  'compiler/front/keyword.c', 'compiler/front/linking/agreement.c',
  'compiler/front/linking/first_state.c', 'compiler/front/linking/link.c',
  'compiler/front/linking/skim.c', 'compiler/front/linking/writers.c', 'compiler/front/literal.c',
  'compiler/front/operands/aggregate.c', 'compiler/front/operands/bytes.c',
  'compiler/front/operands/conversion.c', 'compiler/front/operands/identity.c',
  'compiler/front/operands/operator.c', 'compiler/front/operands/place.c',
  'compiler/front/operands/stored_pointer.c', 'compiler/front/parser.c',
  'compiler/front/preprocess/condition.c', 'compiler/front/preprocess/header.c',
  'compiler/front/preprocess/installed.c', 'compiler/front/preprocess/pragma.c',
  'compiler/front/preprocess/preprocess.c', 'compiler/front/print.c', 'compiler/front/recovery.c',
  'compiler/front/sequence.c', 'compiler/front/specifier.c', 'compiler/front/statement.c',
  'compiler/front/tagged.c', 'compiler/front/types.c', 'compiler/front/unit.c',
  'compiler/gpu/clamps.c', 'compiler/gpu/counters.c', 'compiler/gpu/coverage.c',
  'compiler/gpu/departures.c', 'compiler/gpu/dependence.c', 'compiler/gpu/endless.c',
  'compiler/gpu/hints.c', 'compiler/gpu/liveness.c', 'compiler/gpu/lookups.c',
  'compiler/gpu/overlap.c', 'compiler/gpu/placement.c', 'compiler/gpu/sharing.c',
  'compiler/gpu/spread.c', 'compiler/gpu/strips.c', 'compiler/gpu/sums.c',
  'compiler/gpu/team_cost.c', 'compiler/ir/algebra.c', 'compiler/ir/build.c',
  'compiler/ir/builtins.c', 'compiler/ir/constant.c', 'compiler/ir/copy.c', 'compiler/ir/show.c',
  'compiler/ir/side_table.c', 'compiler/ir/state.c', 'compiler/ir/tree.c', 'compiler/ir/verify.c', 'compiler/ir/workspace.c',
  'compiler/lexical/macros.c', 'compiler/lexical/tokens.c', 'compiler/memory/arenas.c',
  'compiler/memory/contents.c', 'compiler/memory/early_reads.c', 'compiler/memory/fill.c',
  'compiler/memory/memory.c', 'compiler/memory/partition.c', 'compiler/memory/pointers.c',
  'compiler/memory/pools.c', 'compiler/memory/progression.c', 'compiler/memory/rings.c',
  'compiler/memory/pools.c', 'compiler/memory/progression.c', 'compiler/memory/rows.c',
  'compiler/memory/pools.c', 'compiler/memory/progression.c', 'compiler/memory/series.c',
  'compiler/memory/settle.c', 'compiler/memory/split.c', 'compiler/memory/trace.c',
  'compiler/memory/unseen.c', 'compiler/memory/views.c', 'compiler/order.c',
  'compiler/passes/branches.c', 'compiler/passes/calls.c', 'compiler/passes/cost.c',
  'compiler/passes/dead_code.c', 'compiler/passes/exit_values.c', 'compiler/passes/fold.c',
  'compiler/passes/hoist.c', 'compiler/passes/linear.c', 'compiler/passes/loops.c',
  'compiler/passes/masks.c', 'compiler/passes/messages.c', 'compiler/passes/products.c',
  'compiler/passes/ranges.c', 'compiler/passes/reciprocals.c', 'compiler/passes/refusals.c',
  'compiler/passes/remainders.c', 'compiler/passes/stores.c', 'compiler/passes/travel.c',
  'compiler/passes/unroll.c', 'compiler/passes/variables.c', 'compiler/passes/variation.c',
  'compiler/passes/rejection.c', 'compiler/traits.c',
)
library_sources = compiler_sources + files(
  'base/arena.c', 'base/crew.c', 'base/error.c', 'base/file.c', 'base/random.c', 'base/text.c',
  'base/thread.c', 'base/type.c', 'base/versioned.c',
  'plan/advice.c', 'plan/grid.c', 'plan/groups.c', 'plan/occupancy.c', 'plan/registers.c',
  'plan/split.c', 'plan/subject.c', 'plan/tile.c', 'plan/validate.c',
  'runtime/affinity.c', 'runtime/binary.c', 'runtime/cache/cache.c', 'runtime/cache/pocl.c',
  'runtime/compile.c', 'runtime/device.c', 'runtime/device_list.c', 'runtime/discovery.c',
  'runtime/include.c', 'runtime/kernel.c', 'runtime/memory/buffer.c', 'runtime/memory/image.c',
  'runtime/memory/transfer.c',
  'runtime/nvidia.c', 'runtime/process.c', 'runtime/program.c', 'runtime/queue.c',
  'runtime/quirks.c', 'runtime/signature.c', 'runtime/source.c', 'runtime/status.c',
  'descriptor/argument.c', 'descriptor/copy.c', 'descriptor/match.c', 'descriptor/registry.c',
  'pipeline/binding.c', 'pipeline/data.c', 'pipeline/grouping.c', 'pipeline/measure.c',
  'pipeline/peers.c', 'pipeline/pipeline.c', 'pipeline/prelude.c', 'pipeline/settings.c',
  'pipeline/steps.c', 'pipeline/store.c', 'pipeline/target.c', 'pipeline/wrapper.c',
  'slice/backlog.c', 'slice/checking.c', 'slice/cut.c', 'slice/inputs.c', 'slice/job.c',
  'slice/launch.c', 'slice/outputs.c', 'slice/reserve.c', 'slice/route.c',
  'slice/slice.c', 'slice/slot.c', 'slice/timing.c',
  'schedule/deal.c', 'schedule/schedule.c',
  'evaluator/access.c', 'evaluator/arrays.c',
  'evaluator/batch.c', 'evaluator/choose.c', 'evaluator/describe.c', 'evaluator/duel.c',
  'evaluator/duplicates.c',
  'evaluator/evaluate.c', 'evaluator/evaluator.c', 'evaluator/faulted.c',
  'evaluator/gather.c', 'evaluator/run.c',
  'evaluator/places.c', 'evaluator/population.c', 'evaluator/recall.c', 'evaluator/recovery.c', 'evaluator/resident.c',
  'evaluator/serve.c', 'evaluator/sizes.c', 'evaluator/worker.c',

  'function/advice.c', 'function/compare.c', 'function/data_sets.c', 'function/explain.c',
  'function/faults.c', 'function/files.c', 'function/form.c', 'function/function.c',
  'function/gpu_form.c', 'function/hints.c', 'function/inspect.c', 'function/layout.c', 'function/options.c',
  'function/stages.c', 'function/translation.c', 'function/written.c',
  'native/build.c', 'native/builder.c', 'native/caller.c', 'native/check.c', 'native/memory/families.c', 'native/memory/memory.c',
  'native/objects.c', 'native/packing.c', 'native/process.c', 'native/run.c', 'native/setup.c',
  'native/symbols.c', 'native/types.c', 'native/memory/walk.c',
  'primitives/product/blas.c', 'primitives/product/passes.c', 'primitives/product/product.c',
  'primitives/rle/coder.c', 'primitives/rle/decode.c', 'primitives/rle/encode.c',
  'primitives/rle/kernels.c', 'primitives/rle/policy.c', 'primitives/rle/stage.c',
  'tune/search.c', 'tune/tune.c',
)
library_dependencies = [opencl, threads, libm, xxhash, clblast, elfutils]

# The program that runs a setup is built on the user's machine, from these.
guest_sources = files('native/guest/dump.c', 'native/guest/guest.c', 'native/guest/heap.c', 'native/guest/score.c')
guest_files = custom_target(
  input: guest_sources + files(
    'native/guest/guest.h', 'native/guest/heap.h', 'native/guest/protocol.h',
    'base/random.c', '../include/fitcl/base.h', '../include/fitcl/random.h',
  ),
  output: 'guest_files.h',
  command: [embed_program, '@OUTPUT@', '@INPUT@'],
)
# Only so that warnings and the linter see them.
static_library(
  'guest', guest_sources,
  c_args: source_arguments + ['-U_FILE_OFFSET_BITS'], include_directories: public_includes,
)

libfitcl = both_libraries(
  'fitcl', library_sources, library_kernels, compiler_preludes, guest_files, embed.process('native/flags.in'),
  c_args: source_arguments + [
    '-DXXH_INLINE_ALL',
    '-DFITCL_HAVE_CLBLAST=@0@'.format(clblast.found().to_int()),
  ],
  include_directories: source_includes,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

import('pkgconfig').generate(libfitcl, description: 'Scores genetic-algorithm populations on OpenCL devices')

# What users link.
fitcl_dep = declare_dependency(link_with: libfitcl.get_shared_lib(), include_directories: public_includes)
meson.override_dependency('fitcl', fitcl_dep)

# For tests and benchmarks that look inside.
internal_dep = declare_dependency(
  link_with: libfitcl.get_static_lib(),
  include_directories: source_includes,
  dependencies: library_dependencies,
)

subdir('mpi')
