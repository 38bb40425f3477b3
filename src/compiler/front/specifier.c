/* The words in front of a declarator: storage, qualifiers, and the type with its definition. */
#include "compiler/front/parser.h"

#include <limits.h>

#define IGNORED_WORDS                                                                              \
    "inline __inline __inline__ volatile __volatile__ register auto restrict __restrict "          \
    "__restrict__ _Noreturn _Thread_local __thread __extension__"
#define NUMBER_WORDS "signed unsigned char short int long float double _Bool _Complex void"
#define OTHER_WORDS                                                                                \
    "const static extern typedef struct union enum __typeof__ __auto_type _Alignas __attribute__"
#define SPACE_WORDS                                                                                \
    "global __global constant __constant private __private local __local kernel __kernel"

static const c_type *opaque(parser *state, const token *name, const char *complaint)
{
    return fitcl_copy_type(state->space,
                           &(c_type){.kind = KIND_OPAQUE, .name = name, .complaint = complaint});
}

/* NULL for any other name. */
static const c_type *opencl_type(parser *state, const token *name)
{
    static const c_type genome = {.kind = KIND_GENOME};
    if (fitcl_token_is(name, "fit_genome"))
        return &genome;
    unsigned width;
    fitcl_type number = fitcl_type_parse(name->text, &width);
    if (!number || width == 1)
        return number ? fitcl_number_type(number) : NULL;
    c_type *vector = fitcl_copy_type(state->space, opaque(state, name, "is a vector type"));
    vector->number = number;
    vector->length = width;
    return vector;
}

bool fitcl_starts_type(const parser *state, const token *at)
{
    if (at->kind != TOKEN_NAME)
        return false;
    const symbol *found = fitcl_find_symbol(state, at->text, false);
    if (found)
        return found->kind == SYMBOL_TYPE;
    return fitcl_token_among(at, NUMBER_WORDS " " OTHER_WORDS " " IGNORED_WORDS " typeof") ||
           (!state->is_plain_c && (fitcl_token_among(at, SPACE_WORDS " fit_genome") ||
                                   fitcl_type_parse(at->text, &(unsigned){0})));
}

void fitcl_skip_attributes(parser *state)
{
    while (fitcl_token_among(state->at, "__attribute__ _Alignas") &&
           fitcl_token_is(state->at + 1, "(")) {
        const token *end = fitcl_behind_brackets(state, state->at + 1);
        for (; state->at < end; state->at++)
            if (fitcl_token_among(state->at, "packed __packed__ vector_size ext_vector_type "
                                             "overloadable cleanup mode constructor"))
                fitcl_reject(state, state->at, "the attribute `%s` is not supported; leave it out",
                             state->at->text);
    }
}

static void parse_member(parser *state, record *of, const c_type *base)
{
    member *added = NEW(state->space, member);
    const token *start = state->at;
    fitcl_locate(state, start);
    added->type = fitcl_parse_declarator(state, base, &added->name);
    bool is_bit_field = fitcl_accept(state, ":");
    int64_t bits = is_bit_field ? fitcl_parse_constant(state, "the width of a bit-field") : 0;
    if (is_bit_field && (!fitcl_is_integer_type(added->type) || bits < (added->name != NULL) ||
                         (size_t)bits > CHAR_BIT * fitcl_size_of(added->type)))
        fitcl_reject(state, start, "a bit-field is an integer with at most the bits of its type");
    if (fitcl_innermost(added->type)->kind == KIND_OPAQUE)
        fitcl_reject_operand(state, (operand){.type = fitcl_innermost(added->type)}, "a member");
    if ((!fitcl_is_complete(added->type) && added->type->kind != KIND_ARRAY) ||
        fitcl_is_variable_length(added->type) ||
        (!added->name && !is_bit_field && added->type->kind != KIND_RECORD))
        fitcl_reject(state, start, "a member needs a name and a constant size");
    added->bits = (unsigned)bits;
    fitcl_add_member(of, added, is_bit_field);
}

static void parse_members(parser *state, record *of)
{
    const token *start = state->at;
    fitcl_descend(state);
    while (!fitcl_accept(state, "}")) {
        const c_type *base = fitcl_parse_specifiers(state, true).type;
        do
            parse_member(state, of, base);
        while (fitcl_accept(state, ","));
        fitcl_expect(state, ";");
    }
    if (of->depth > DEEPEST_NESTING || of->bits / CHAR_BIT > LARGEST_OBJECT)
        fitcl_stop(state->space, FITCL_ERROR_LIMIT, &start->place,
                   "a struct is limited to 2 GiB and a nesting of %d", DEEPEST_NESTING);
    of->is_complete = true;
    state->depth--;
}

static const c_type *parse_record(parser *state, bool is_union)
{
    fitcl_skip_attributes(state);
    const token *tag = state->at->kind == TOKEN_NAME ? state->at++ : NULL;
    const symbol *known = tag ? fitcl_find_symbol(state, tag->text, true) : NULL;
    bool defines = fitcl_accept(state, "{");
    if (!tag && !defines)
        fitcl_unexpected(state, "a name or `{`");
    const c_type *type = known ? known->operand.type : NULL;
    if (!type || !type->record ||
        (defines && (known->scope != state->scope || type->record->is_complete))) {
        record *made = NEW(state->space, record);
        made->is_union = is_union;
        type = fitcl_copy_type(state->space, &(c_type){.kind = KIND_RECORD, .record = made});
        if (tag)
            fitcl_add_symbol(state, tag, SYMBOL_TAG, type);
    }
    if (defines)
        parse_members(state, type->record);
    return type;
}

/* As in gcc, its constants are ints, and the type itself is unsigned unless one is negative. */
static const c_type *parse_enumeration(parser *state)
{
    const token *tag = state->at->kind == TOKEN_NAME ? state->at++ : NULL;
    const symbol *known = tag ? fitcl_find_symbol(state, tag->text, true) : NULL;
    if (known && !fitcl_token_is(state->at, "{"))
        return known->operand.type;
    fitcl_expect(state, "{");
    bool is_signed = false;
    for (int64_t value = 0; !fitcl_token_is(state->at, "}"); value++) {
        const token *name = fitcl_expect_name(state);
        if (fitcl_accept(state, "="))
            value = fitcl_parse_constant(state, "an enumerator");
        if (value < INT32_MIN || value > UINT32_MAX)
            fitcl_reject(state, name, "`%s` does not fit an int; make it a constant", name->text);
        is_signed |= value < 0;
        fitcl_add_symbol(state, name, SYMBOL_OPERAND, NULL)->operand = fitcl_number_operand(
            fitcl_integer(state->code, value > INT32_MAX ? FITCL_U32 : FITCL_I32, value));
        if (!fitcl_accept(state, ","))
            break;
    }
    fitcl_expect(state, "}");
    const c_type *type = fitcl_number_type(is_signed ? FITCL_I32 : FITCL_U32);
    if (tag)
        fitcl_add_symbol(state, tag, SYMBOL_TAG, type);
    return type;
}

static const c_type *parse_typeof(parser *state)
{
    fitcl_descend(state);
    fitcl_expect(state, "(");
    const c_type *type = fitcl_starts_type(state, state->at)
                             ? fitcl_parse_type_name(state)
                             : fitcl_parse_unevaluated(state, fitcl_parse_expression);
    fitcl_expect(state, ")");
    state->depth--;
    return type->is_comparison ? fitcl_number_type(FITCL_I32) : type;
}

/* The words of a built-in type may stand in any order, between other specifiers. */
typedef struct number_words {
    const token *first, *complex;
    fitcl_type named;
    unsigned longs;
    bool is_unsigned, is_void;
} number_words;

static void note_word(number_words *words, const token *word)
{
    words->first = words->first ? words->first : word;
    words->longs += fitcl_token_is(word, "long");
    words->is_unsigned |= fitcl_token_is(word, "unsigned");
    words->is_void |= fitcl_token_is(word, "void");
    if (fitcl_token_is(word, "_Complex"))
        words->complex = word;
    if (fitcl_token_among(word, "char short float double _Bool"))
        words->named =
            word->text[0] == '_' ? TYPE_TRUTH : fitcl_type_parse(word->text, &(unsigned){0});
}

static const c_type *type_of_words(parser *state, const number_words *words)
{
    static const token wide = {.text = "long double"};
    if (words->complex)
        return opaque(state, words->complex, "is not supported; keep the two parts in a struct");
    if (words->longs && words->named == FITCL_F64)
        return opaque(state, &wide, "is not supported, since no device has it; write `double`");
    if (words->longs > 1 && !state->is_plain_c)
        return opaque(state, words->first, "twice is 128 bits in OpenCL");
    fitcl_type number = words->named ? words->named : words->longs ? FITCL_I64 : FITCL_I32;
    return words->is_void
               ? &fitcl_void
               : fitcl_number_type(words->is_unsigned ? fitcl_unsigned_type(number) : number);
}

/* NULL, having read nothing, where no type is named. */
static const c_type *parse_named_type(parser *state, bool guesses)
{
    static const c_type inferred = {.kind = KIND_INFERRED};
    const token *name = state->at;
    if (name->kind != TOKEN_NAME)
        return NULL;
    const symbol *found = fitcl_find_symbol(state, state->at++->text, false);
    if (found && found->kind == SYMBOL_TYPE)
        return found->operand.type;
    if (fitcl_token_among(name, "struct union"))
        return parse_record(state, name->text[0] == 'u');
    if (fitcl_token_is(name, "enum"))
        return parse_enumeration(state);
    if (fitcl_token_among(name, "typeof __typeof__"))
        return parse_typeof(state);
    if (fitcl_token_is(name, "__auto_type"))
        return &inferred;
    const c_type *type = state->is_plain_c || found ? NULL : opencl_type(state, name);
    if (!type && guesses && (!found || found->kind == SYMBOL_BROKEN))
        type = opaque(
            state, name,
            found ? fitcl_phrase(state, "could not be read: %s", found->complaint)
                  : "is not a known type; define it in the source, or in a header beside it");
    state->at -= !type;
    return type;
}

static bool parse_space(parser *state, address_space *space)
{
    if (state->is_plain_c || !fitcl_token_among(state->at, SPACE_WORDS))
        return false;
    if (fitcl_token_among(state->at, "local __local kernel __kernel"))
        fitcl_reject(state, state->at, "`%s` is OpenCL's own", state->at->text);
    *space = fitcl_token_among(state->at, "global __global")       ? SPACE_GLOBAL
             : fitcl_token_among(state->at, "constant __constant") ? SPACE_CONSTANT
                                                                   : SPACE_PRIVATE;
    state->at++;
    return true;
}

static const c_type *qualified(parser *state, const c_type *type, bool is_const,
                               address_space space)
{
    if (!is_const && !space)
        return type;
    c_type *copy = fitcl_copy_type(state->space, type);
    if (type->kind == KIND_ARRAY)
        copy->base = qualified(state, type->base, is_const, space);
    copy->is_const |= is_const || space == SPACE_CONSTANT;
    copy->space = space ? space : type->space;
    return copy;
}

specifiers fitcl_parse_specifiers(parser *state, bool guesses)
{
    specifiers read = {0};
    number_words words = {0};
    address_space space = SPACE_PRIVATE;
    bool is_const = false;
    for (fitcl_skip_attributes(state);; fitcl_skip_attributes(state)) {
        const token *word = state->at;
        if (fitcl_token_among(word, "const static extern typedef " IGNORED_WORDS)) {
            is_const |= fitcl_token_is(word, "const");
            read.is_static |= fitcl_token_is(word, "static");
            read.is_extern |= fitcl_token_is(word, "extern");
            read.is_typedef |= fitcl_token_is(word, "typedef");
            state->at++;
        } else if (!read.type && fitcl_token_among(word, NUMBER_WORDS)) {
            note_word(&words, state->at++);
        } else if (!parse_space(state, &space) &&
                   (read.type || words.first || !(read.type = parse_named_type(state, guesses)))) {
            break;
        }
    }
    if (!read.type && !words.first)
        fitcl_unexpected(state, "a type");
    read.type =
        qualified(state, read.type ? read.type : type_of_words(state, &words), is_const, space);
    return read;
}
