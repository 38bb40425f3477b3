/* The words in front of a declarator: storage, qualifiers, and the type with its definition. */
#include "compiler/front/parser.h"

#define IGNORED_WORDS "inline register auto restrict _Noreturn _Thread_local __thread __extension__"
#define STORAGE_WORDS "const volatile static extern typedef " IGNORED_WORDS
#define NUMBER_WORDS "signed unsigned char short int long float double _Bool _Complex void __int128"
#define OTHER_WORDS "struct union enum __typeof__ __auto_type _Alignas __attribute__ __attribute"

static const c_type *opaque(parser *state, const token *name, const char *complaint)
{
    return fitcl_copy_type(state->space,
                           &(c_type){.kind = KIND_OPAQUE, .name = name, .complaint = complaint});
}

const c_type *fitcl_opencl_type(workspace *space, const token *name)
{
    static const c_type genome = {.kind = KIND_GENOME};
    if (fitcl_token_is(name, "fit_genome"))
        return &genome;
    unsigned width;
    fitcl_type number = fitcl_type_parse(name->text, &width);
    if (!number || width == 1)
        return number ? fitcl_number_type(number) : NULL;
    return fitcl_copy_type(space, &(c_type){.kind = KIND_OPAQUE,
                                            .name = name,
                                            .complaint = "is a vector type",
                                            .number = number,
                                            .length = width});
}

bool fitcl_is_type_word(const token *at)
{
    return fitcl_token_among(at, NUMBER_WORDS " " OTHER_WORDS " " STORAGE_WORDS " typeof");
}

bool fitcl_starts_type(const parser *state, const token *at)
{
    if (at->kind != TOKEN_NAME)
        return false;
    const symbol *found = fitcl_find_symbol(state, at->text, false);
    if (found)
        return found->kind == SYMBOL_TYPE;
    return fitcl_is_type_word(at) || fitcl_token_among(at, state->language->address_spaces) ||
           state->language->find_type(state->space, at);
}

const c_type *fitcl_char_type(parser *state)
{
    bool has_sign = state->language->machine != MACHINE_AARCH64;
    return fitcl_spelled_type(state->space, has_sign ? FITCL_I8 : FITCL_U8, SPELLED_CHAR);
}

static const c_type *parse_typeof(parser *state)
{
    fitcl_descend(state);
    fitcl_expect(state, "(");
    const c_type *type = fitcl_starts_type(state, state->at)
                             ? fitcl_parse_type_name(state)
                             : fitcl_parse_unevaluated(state, fitcl_parse_expression, true);
    fitcl_expect(state, ")");
    state->depth--;
    if (!type->object_alignment)
        return type->is_comparison ? fitcl_number_type(FITCL_I32) : type;
    c_type *alone = fitcl_copy_type(state->space, type);
    alone->object_alignment = 0;
    return alone;
}

/* The words of a built-in type may stand in any order, between other specifiers. */
typedef struct number_words {
    const token *first, *complex, *huge;
    fitcl_type named;
    unsigned longs;
    bool is_signed, is_unsigned, is_void;
} number_words;

static void note_word(number_words *words, const token *word)
{
    words->first = words->first ? words->first : word;
    words->longs += fitcl_token_is(word, "long");
    words->is_signed |= fitcl_token_is(word, "signed");
    words->is_unsigned |= fitcl_token_is(word, "unsigned");
    words->is_void |= fitcl_token_is(word, "void");
    if (fitcl_token_is(word, "__int128"))
        words->huge = word;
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
    if (words->huge)
        return opaque(state, words->huge,
                      "is not supported; use two halves of 64 bits. Code that "
                      "has them under an #if takes them with -U__SIZEOF_INT128__");
    if (words->longs && words->named == FITCL_F64)
        return opaque(state, &wide, "is not supported, since no device has it; write `double`");
    if (words->longs > 1 && state->language->machine == MACHINE_DEVICE)
        return opaque(state, words->first, "twice is 128 bits in OpenCL");
    fitcl_type number = words->named ? words->named : words->longs ? FITCL_I64 : FITCL_I32;
    if (number == FITCL_I8 && !words->is_signed && !words->is_unsigned)
        return fitcl_char_type(state);
    number = words->is_unsigned ? fitcl_unsigned_type(number) : number;
    return words->is_void     ? &fitcl_void
           : words->longs > 1 ? fitcl_spelled_type(state->space, number, SPELLED_LONG_LONG)
                              : fitcl_number_type(number);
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
        return fitcl_parse_record(state);
    if (fitcl_token_is(name, "enum"))
        return fitcl_parse_enumeration(state);
    if (fitcl_token_among(name, "typeof __typeof__"))
        return parse_typeof(state);
    if (fitcl_token_is(name, "__auto_type"))
        return &inferred;
    const c_type *type = found ? NULL : state->language->find_type(state->space, name);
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
    if (!fitcl_token_among(state->at, state->language->address_spaces))
        return false;
    if (fitcl_token_among(state->at, "local __local kernel __kernel"))
        fitcl_reject(state, state->at, "`%s` is OpenCL's own", state->at->text);
    *space = fitcl_token_among(state->at, "global __global")       ? SPACE_GLOBAL
             : fitcl_token_among(state->at, "constant __constant") ? SPACE_CONSTANT
                                                                   : SPACE_PRIVATE;
    state->at++;
    return true;
}

static const c_type *qualified(parser *state, const c_type *type, bool is_const, bool is_volatile,
                               address_space space)
{
    if (!is_const && !is_volatile && !space)
        return type;
    c_type *copy = fitcl_copy_type(state->space, type);
    if (type->kind == KIND_ARRAY)
        copy->base = qualified(state, type->base, is_const, is_volatile, space);
    copy->is_volatile |= is_volatile;
    copy->is_const |= is_const || space == SPACE_CONSTANT;
    copy->space = space ? space : type->space;
    return copy;
}

specifiers fitcl_parse_specifiers(parser *state, bool guesses)
{
    specifiers read = {0};
    number_words words = {0};
    address_space space = SPACE_PRIVATE;
    bool is_const = false, is_volatile = false;
    for (;;) {
        const token *word = state->at;
        if (fitcl_starts_attribute(word)) {
            fitcl_parse_attributes(state, &read.attributes);
        } else if (fitcl_parse_alignas(state, &read.attributes)) {
            continue;
        } else if (fitcl_token_among(word, STORAGE_WORDS)) {
            is_const |= fitcl_token_is(word, "const");
            is_volatile |= fitcl_token_is(word, "volatile");
            read.is_static |= fitcl_token_is(word, "static");
            read.is_extern |= fitcl_token_is(word, "extern");
            read.is_inline |= fitcl_token_is(word, "inline");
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
    read.type = qualified(state, read.type ? read.type : type_of_words(state, &words), is_const,
                          is_volatile, space);
    return read;
}
