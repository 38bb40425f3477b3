/* The state that a setup leaves, as the compiler gets it. */
#include "native/native.h"
#include "support.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define ENTRY "\ndouble fitness(const double *x) { return x[0]; }\n"

static fitcl_arena arena;
static program_state state;

static packed_state run_setup(const fitcl_function *function)
{
    fitcl_error error;
    packed_state packed;
    assert_ok(!fitcl_function_run_setup(NULL, function, &packed.bytes, &packed.size, &error),
              error);
    void *given = packed.bytes;
    packed.bytes = fitcl_arena_copy(&arena, given, packed.size);
    free(given);
    assert_ok(!fitcl_state_unpack(packed, &arena, &state, &(uint64_t){0}, &error), error);
    return packed;
}

static packed_state run_shapes(void)
{
    static const char other[] = "#include <stdlib.h>\n"
                                "struct hidden { long number; float *data; };\n"
                                "static int only_written = 7;\n"
                                "struct hidden *make_handle(void) {\n"
                                "    struct hidden *made = malloc(sizeof *made);\n"
                                "    *made = (struct hidden){(long)made, malloc(only_written++)};\n"
                                "    return made;\n}\n";
    return run_setup(
        FITCL_FUNCTION(.path = test_source_path("tests/native/shapes.in"),
                       .paths = FITCL_STRINGS("other.c"), .sources = FITCL_STRINGS(other),
                       .genes = 2, .setup = "setup",
                       .data = FITCL_DATA_SETS({"table", .values = (double[3]){0}, .rows = 3})));
}

static const state_block *variable_in(unsigned unit, const char *name)
{
    for (const state_block *each = state.blocks; each->kind == BLOCK_VARIABLE; each++)
        if ((each->unit == unit || each->unit == EVERY_UNIT) && strcmp(each->name, name) == 0)
            return each;
    ck_abort_msg("there is no variable %s", name);
    return NULL;
}

static const state_block *variable(const char *name)
{
    return variable_in(0, name);
}

static const state_pointer *pointer_in(const state_block *block, size_t word)
{
    for (size_t i = 0; i < block->pointer_count; i++)
        if (block->pointers[i].offset == 8 * word)
            return &block->pointers[i];
    ck_abort_msg("word %zu of %s is no pointer", word, block->name);
    return NULL;
}

static const state_block *behind(const state_block *block, size_t word)
{
    return &state.blocks[pointer_in(block, word)->target];
}

static const state_block *target(const char *name)
{
    return behind(variable(name), 0);
}

#define VALUE(T, block, index) (((const T *)(const void *)(block)->content)[index])
#define assert_points(block, word, expected, at)                                                   \
    ck_assert(behind(block, word) == (expected) && pointer_in(block, word)->target_offset == (at))

static size_t family_size(const state_block *member)
{
    size_t count = 0;
    for (size_t i = 0; i < state.block_count; i++)
        count += state.blocks[i].family == member->family;
    return count;
}

static void check_variables(void)
{
    ck_assert_int_eq(VALUE(int, variable("only_written"), 0), 32);
    ck_assert_int_eq(VALUE(int, variable_in(1, "only_written"), 0), 8);
    ck_assert_int_eq(VALUE(int, variable("own"), 0), 8);
    ck_assert_int_eq(VALUE(int, variable("calls"), 0), 2);
    ck_assert_str_eq(variable("calls")->function, "counted");
    ck_assert_uint_eq(variable("calls")->line, 64);
    const char *const arrays[] = {"first", "second", "tentative", "other_tentative"};
    for (size_t i = 0; i < 4; i++) {
        ck_assert_uint_eq(variable(arrays[i])->bytes, 16);
        assert_points(variable("ends"), i, variable(arrays[i]), 16);
    }
}

static void check_allocations(void)
{
    ck_assert(target("grown")->bytes == 8000 && VALUE(double, target("grown"), 999) == 999);
    ck_assert(target("mapped")->bytes == 80 && VALUE(double, target("mapped"), 9) == 9);
    ck_assert(target("aligned")->bytes == 8192 && target("aligned")->element_bytes == 8);
    ck_assert_uint_eq(target("duplicate")->bytes, 5);
    ck_assert_str_eq((const char *)target("line")->content, "one line\n");
    assert_points(variable("inside"), 0, behind(target("rows"), 2), 8);
    ck_assert_uint_eq(pointer_in(variable("inside"), 0)->step, 8);
    const char *const lost[] = {"dangling", "stream", "console", "on_stack"};
    for (size_t i = 0; i < 4; i++)
        ck_assert_msg(target(lost[i])->kind == BLOCK_UNREACHED, "%s", lost[i]);
}

static void check_numbers_stay_numbers(void)
{
    const long address = VALUE(long, variable("address_as_number"), 0);
    ck_assert(address && !variable("address_as_number")->pointer_count);
    ck_assert(VALUE(long, target("numbers"), 1) == address && !target("numbers")->pointer_count);
    ck_assert(VALUE(long, target("keyed"), 4) == address && !target("keyed")->pointer_count);
    const state_block *packed = target("packed");
    ck_assert_uint_eq(packed->pointer_count, 2);
    assert_points(packed, 1, packed, 24);
    assert_points(packed, 2, packed, 72);
    for (size_t i = 0; i < 3; i++)
        ck_assert(VALUE(double, packed, 3 + 2 * i) == (double)i + 0.5 &&
                  VALUE(long, packed, 9 + i) == address);
    ck_assert(target("handle")->pointer_count == 1 && pointer_in(target("handle"), 1)->step == 4);
}

static void check_untyped_memory(void)
{
    assert_points(target("object"), 1, target("later"), 0);
    assert_points(variable("pool"), 2, target("later"), 0);
    assert_points(target("tail"), 3, target("duplicate"), 0);
    assert_points(variable("unions"), 1, variable("first"), 4);
    ck_assert(VALUE(double, variable("unions"), 0) == 1.5);
    assert_points(target("untyped"), 1, variable("second"), 8);
    ck_assert(VALUE(long, target("untyped"), 0) == 12345);
}

static void check_literals_and_functions(void)
{
    ck_assert_str_eq((const char *)target("literal")->content +
                         pointer_in(variable("literal"), 0)->target_offset,
                     "ello");
    ck_assert_uint_ge(target("words")->bytes, 4);
    ck_assert_mem_eq(target("words")->content, "a\0b", 4);
    ck_assert(target("compound")->bytes >= 12 && VALUE(int, target("compound"), 2) == 9);
    const state_block *functions = variable("functions");
    ck_assert(functions->pointer_count == 2 && behind(functions, 0)->kind == BLOCK_FUNCTION);
    ck_assert_str_eq(behind(functions, 0)->name, "twice");
    ck_assert_str_eq(behind(functions, 1)->name, "sin");
}

static void check_families(void)
{
    ck_assert_uint_eq(family_size(behind(target("rows"), 0)), 3);
    ck_assert_uint_eq(family_size(behind(target("other_rows"), 1)), 2);
    ck_assert_uint_eq(family_size(target("root")), 31);
    ck_assert_uint_eq(family_size(behind(target("root"), 2)), 31);
    ck_assert_str_eq(behind(target("root"), 2)->name, "value");
    ck_assert_uint_eq(family_size(behind(variable("pair"), 0)), 1);
}

START_TEST(each_kind_of_memory_is_found_and_repeats)
{
    setenv("CC", _i ? "clang" : "gcc", true);
    const packed_state first = run_shapes();
    check_variables();
    check_allocations();
    check_numbers_stay_numbers();
    check_untyped_memory();
    check_literals_and_functions();
    check_families();
    /* clang leaves stale bytes in the gaps of a compound literal. */
    const packed_state second = _i ? first : run_shapes();
    ck_assert(first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0);
    fitcl_arena_free(&arena);
}
END_TEST

START_TEST(a_million_nodes_make_a_few_families)
{
    run_setup(FITCL_FUNCTION(
            .genes = 1, .setup = "setup",
            .source =
                "#include <stdlib.h>\n"
                "struct node { struct node *next, *previous; struct world *owner; void *data; };\n"
                "struct world { struct node *list, *buckets[50000]; } *world;\n"
                "struct node *last;\n"
                "void *chain;\n"
                "void setup(void) {\n"
                "    world = malloc(sizeof *world);\n"
                "    for (int i = 0; i < 500000; i++) {\n"
                "        struct node *made = malloc(sizeof *made);\n"
                "        *made = (struct node){world->list, 0, world, malloc(16)};\n"
                "        if (made->next) made->next->previous = made; else last = made;\n"
                "        world->list = made;\n"
                "        free(malloc(1000));\n"
                "        if (i < 1000) { void **link = malloc(8); *link = chain; chain = link; }\n"
                "    }\n"
                "}" ENTRY));
    ck_assert_uint_eq(state.block_count, 3 + 1 + 1000000 + 1000 + 1);
    ck_assert_uint_eq(family_size(behind(target("world"), 0)), 500000);
    ck_assert_uint_eq(family_size(behind(behind(target("world"), 0), 3)), 500000);
    ck_assert_uint_eq(family_size(behind(target("chain"), 0)), 999);
    fitcl_arena_free(&arena);
}
END_TEST

/* With the right hash, damage has to be noticed by the checks of its parts. */
START_TEST(damaged_bytes_are_refused_or_make_sense)
{
    const fitcl_function *function =
        FITCL_FUNCTION(.genes = 1, .setup = "setup",
                       .source =
                           "#include <stdlib.h>\nint **rows, count = 2;\nvoid setup(void) {\n"
                           "rows = malloc(16), rows[0] = malloc(4), rows[1] = &count; }" ENTRY);
    const packed_state whole = run_setup(function);
    unsigned char *bytes = whole.bytes;
    size_t refused = 0;
    for (size_t size = 0; size < whole.size; size++)
        ck_assert(
            fitcl_state_unpack((packed_state){bytes, size}, &arena, &state, &(uint64_t){0}, NULL));
    for (size_t bit = 16 * 8; bit < whole.size * 8; bit++) {
        fitcl_arena scratch = {0};
        bytes[bit / 8] ^= 1 << bit % 8;
        memcpy(bytes + 8, &(uint64_t){XXH3_64bits(bytes + 16, whole.size - 16)}, 8);
        bool is_refused = fitcl_state_unpack(whole, &scratch, &state, &(uint64_t){0}, NULL);
        refused += is_refused;
        for (size_t i = 0; !is_refused && i < state.block_count; i++)
            for (const state_pointer *each = state.blocks[i].pointers;
                 each < state.blocks[i].pointers + state.blocks[i].pointer_count; each++)
                if (each->target >= state.block_count || each->offset + 8 > state.blocks[i].bytes ||
                    each->target_offset > (int64_t)state.blocks[each->target].bytes)
                    ck_abort_msg("bit %zu", bit);
        bytes[bit / 8] ^= 1 << bit % 8;
        fitcl_arena_free(&scratch);
    }
    ck_assert_uint_gt(refused, whole.size);
    fitcl_function damaged = *function;
    damaged.state = bytes;
    damaged.state_bytes = whole.size;
    fitcl_error error;
    ck_assert_ptr_null(fitcl_evaluator_from_function(NULL, &damaged, &error));
    assert_contains(error.message, "`state` is damaged");
    fitcl_arena_free(&arena);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *shapes = test_case(suite, "shapes", "");
    const bool has_clang = system("command -v clang >/dev/null") == 0;
    if (!has_clang)
        test_skip("a setup under clang", "it is not installed");
    tcase_add_loop_test(shapes, each_kind_of_memory_is_found_and_repeats, 0, 1 + has_clang);
    tcase_add_test(shapes, damaged_bytes_are_refused_or_make_sense);
    tcase_add_test(test_case(suite, "large", ""), a_million_nodes_make_a_few_families);
}
