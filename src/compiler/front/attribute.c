/* Attributes in all their spellings. Each is understood, known to be harmless, or refused. */
#include "base/checked.h"
#include "compiler/front/parser.h"

#include <string.h>

enum { LONGEST_WORD = 48, LARGEST_ALIGNMENT = 1 << 28, USUAL_ALIGNMENT = 16 };

typedef enum meaning {
    HARMLESS,
    HARMLESS_ELSEWHERE, /* and not known to gcc */
    ALIGNED,
    PACKED,
    MODE,
    WEAK,
    OPTIONS,
    UNSUPPORTED,
    UNKNOWN
} meaning;

static const struct {
    const char *names;
    meaning meaning;
    const char *remedy;
} table[] = {
    {"aligned", ALIGNED, "write it as __attribute__((aligned(N))) behind the declared name"},
    {"packed", PACKED, "write it as __attribute__((packed)) behind the closing brace"},
    {"mode", MODE, "name the type that is meant"},
    {"weak", WEAK, "write it as __attribute__((weak)) behind the declared name"},
    {"optimize target", OPTIONS, "these options change the results, so leave them out"},
    /* Warnings and promises. */
    {"unused used maybe_unused deprecated unavailable warning error nodiscard warn_unused_result "
     "fallthrough noreturn _Noreturn const pure nothrow leaf malloc alloc_size alloc_align "
     "assume_aligned nonnull returns_nonnull returns_twice nonstring format format_arg sentinel "
     "access may_alias designated_init warn_if_not_aligned",
     HARMLESS, NULL},
    /* How code is made and linked. fitcl_find_constructor sees to what runs before main. */
    {"always_inline gnu_inline noinline noclone noipa no_icf flatten artificial hot cold simd "
     "target_clones visibility externally_visible retain section common nocommon tls_model noplt "
     "no_reorder no_instrument_function no_profile_instrument_function no_sanitize "
     "no_sanitize_address no_sanitize_thread no_sanitize_undefined no_stack_protector "
     "stack_protect no_split_stack cdecl stdcall fastcall regparm sysv_abi gcc_struct "
     "force_align_arg_pointer constructor destructor",
     HARMLESS, NULL},
    {"opencl_unroll_hint nodebug optnone dllexport dllimport likely unlikely", HARMLESS_ELSEWHERE,
     NULL},
    {"vector_size", UNSUPPORTED, "use an array, since fitcl makes vectors of individuals"},
    {"cleanup", UNSUPPORTED, "call the function where the block is left"},
    {"alias weakref ifunc symver copy", UNSUPPORTED, "use the other name"},
    {"scalar_storage_order ms_struct ms_abi transparent_union", UNSUPPORTED, "leave it out"},
};

/* Without the underscores of `__name__`. */
static token bare(const token *name, char text[LONGEST_WORD])
{
    size_t length = strlen(name->text);
    if (length <= 4 || length >= LONGEST_WORD || strncmp(name->text, "__", 2) != 0 ||
        strcmp(name->text + length - 2, "__") != 0)
        return *name;
    fitcl_copy_string(text, length - 3, name->text + 2);
    return (token){.text = text};
}

static bool is_among(const token *name, const char *words)
{
    char text[LONGEST_WORD];
    token word = bare(name, text);
    return fitcl_token_among(&word, words);
}

static meaning meaning_of(const token *name, const char **remedy)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(table); i++) {
        *remedy = table[i].remedy;
        if (is_among(name, table[i].names))
            return table[i].meaning;
    }
    *remedy = "leave it out";
    return UNKNOWN;
}

const char *fitcl_attribute_version(const token *name, bool only_standard)
{
    const char *standard = is_among(name, "deprecated fallthrough maybe_unused") ? "201904"
                           : is_among(name, "nodiscard")                         ? "202003"
                                                                                 : NULL;
    meaning found = meaning_of(name, &(const char *){0});
    if (standard || only_standard)
        return standard ? standard : "0";
    if (found == HARMLESS_ELSEWHERE ||
        is_among(name, "overloadable ext_vector_type musttail assume counted_by diagnose_if"))
        return "0";
    return found == UNKNOWN ? NULL : "1";
}

bool fitcl_are_harmless_options(const token *first, const token *end)
{
    static const char *const harmful[] = {
        "fast",         "unsafe-math", "finite-math", "associative", "reciprocal",
        "signed-zeros", "trapv",       "fp-contract", "no-fma",      "fpmath",
        "precision",    "pack-struct", "short-enums", "float-store"};
    for (const token *at = first; at < end; at++)
        for (size_t i = 0; i < FITCL_COUNT_OF(harmful); i++)
            for (const char *found = at->text; (found = strstr(found, harmful[i])); found++)
                if (found - at->text < 3 || strncmp(found - 3, "no-", 3) != 0 ||
                    strcmp(harmful[i], "signed-zeros") == 0)
                    return false;
    return true;
}

static _Noreturn void refuse(parser *state, const token *name, const char *remedy)
{
    state->refusal_lasts = true;
    fitcl_reject(state, name, "the attribute `%.60s` is not supported here; %s", name->text,
                 remedy);
}

/* Reads what stands in the parentheses of `aligned` or `_Alignas`. */
static void parse_alignment(parser *state, attributes *into)
{
    const token *start = state->at;
    fitcl_descend(state);
    fitcl_expect(state, "(");
    int64_t wanted = fitcl_starts_type(state, state->at)
                         ? (int64_t)fitcl_stated_alignment(fitcl_parse_type_name(state))
                         : fitcl_parse_constant(state, "an alignment");
    fitcl_expect(state, ")");
    if (wanted < 0 || wanted > LARGEST_ALIGNMENT || (wanted & (wanted - 1)))
        fitcl_reject(state, start, "an alignment is a power of two, up to 2^28");
    into->alignment = fitcl_max(into->alignment, (size_t)wanted);
    state->depth--;
}

static void parse_one(parser *state, attributes *into)
{
    const token *name = fitcl_expect_name(state), *open = state->at;
    const token *end = fitcl_token_is(open, "(") ? fitcl_behind_brackets(state, open) : open;
    const char *remedy;
    meaning found = meaning_of(name, &remedy);
    fitcl_locate(state, name);
    /* The entry of OpenCL C must stay readable, in order to run as written. */
    if (found == UNKNOWN && state->language->may_run_as_written && !state->frame)
        fitcl_append_refusal(
            state->code,
            fitcl_phrase(state, "only the compiler knows the attribute `%.60s`", name->text));
    else if (found >= UNSUPPORTED || (found >= ALIGNED && found <= WEAK && !into) ||
             (found == MODE && end - open != 3) ||
             (found == OPTIONS && !fitcl_are_harmless_options(open, end)))
        refuse(state, name, remedy);
    if (into && found == ALIGNED && end - open > 2)
        parse_alignment(state, into);
    else if (into && found == ALIGNED)
        into->alignment = fitcl_max(into->alignment, USUAL_ALIGNMENT);
    else if (into && found == MODE)
        into->mode = open + 1;
    else if (into && found == PACKED)
        into->is_packed = true;
    else if (into && found == WEAK)
        into->is_weak = true;
    else if (into && is_among(name, "gnu_inline"))
        into->is_gnu_inline = true;
    state->at = end;
}

static void parse_list(parser *state, attributes *into, const char *open, const char *close)
{
    fitcl_expect(state, open);
    fitcl_expect(state, open);
    while (!fitcl_accept(state, close)) {
        if (state->at->kind == TOKEN_NAME && fitcl_token_is(state->at + 1, ":") &&
            fitcl_token_is(state->at + 2, ":"))
            state->at += 3;
        if (!fitcl_accept(state, ","))
            parse_one(state, into);
    }
    fitcl_expect(state, close);
}

bool fitcl_starts_attribute(const token *at)
{
    return at->text[0] == '['
               ? at[1].text[0] == '['
               : at->text[0] == '_' && fitcl_token_among(at, "__attribute__ __attribute");
}

const token *fitcl_behind_attributes(parser *state, const token *at)
{
    while (fitcl_starts_attribute(at) && at[1].kind != TOKEN_END)
        at = fitcl_behind_brackets(state, at + (at->kind == TOKEN_NAME));
    return at;
}

void fitcl_parse_attributes(parser *state, attributes *into)
{
    while (fitcl_starts_attribute(state->at)) {
        /* What `[[ ]]` belongs to depends on its place in other ways, so it may set nothing. */
        if (state->at->kind != TOKEN_NAME) {
            parse_list(state, NULL, "[", "]");
            continue;
        }
        state->at++;
        parse_list(state, into, "(", ")");
    }
}

bool fitcl_parse_alignas(parser *state, attributes *into)
{
    if (!fitcl_accept(state, "_Alignas"))
        return false;
    parse_alignment(state, into);
    return true;
}

const c_type *fitcl_apply_mode(parser *state, const c_type *type, const attributes *given)
{
    const token *mode = given->mode;
    if (!mode)
        return type;
    fitcl_type number = is_among(mode, "QI byte")           ? FITCL_I8
                        : is_among(mode, "HI")              ? FITCL_I16
                        : is_among(mode, "SI")              ? FITCL_I32
                        : is_among(mode, "DI word pointer") ? FITCL_I64
                        : is_among(mode, "SF")              ? FITCL_F32
                        : is_among(mode, "DF")              ? FITCL_F64
                                                            : TYPE_NONE;
    if (!number || type->kind != KIND_NUMBER || type->number == TYPE_TRUTH ||
        fitcl_type_is_real(number) != fitcl_type_is_real(type->number))
        refuse(state, mode - 2, "use a number type of up to 64 bits");
    c_type *changed = fitcl_copy_type(state->space, type);
    changed->number = fitcl_type_is_real(number) || fitcl_is_signed(type->number)
                          ? number
                          : fitcl_unsigned_type(number);
    changed->spelling = SPELLED_USUALLY;
    return changed;
}

const c_type *fitcl_apply_attributes(parser *state, const c_type *type, const attributes *given,
                                     bool declares_object)
{
    type = fitcl_apply_mode(state, type, given);
    if (!given->alignment)
        return type;
    c_type *aligned = fitcl_copy_type(state->space, type);
    *(declares_object ? &aligned->object_alignment : &aligned->alignment) = given->alignment;
    return aligned;
}

const token *fitcl_find_constructor(const token *at)
{
    for (int depth = 0; at->kind != TOKEN_END; at++) {
        if (!depth && !fitcl_starts_attribute(at))
            continue;
        depth += fitcl_token_among(at, "( [") - fitcl_token_among(at, ") ]");
        if (!depth && at->kind == TOKEN_NAME && fitcl_token_is(at + 1, "(")) {
            depth = 1;
            at++;
        }
        if (is_among(at, "constructor") ||
            (at->kind == TOKEN_QUOTED &&
             (strstr(at->text, "init_array") || strstr(at->text, ".ctors"))))
            return at;
    }
    return NULL;
}
