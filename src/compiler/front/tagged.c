/* Structs, unions and enumerations. */
#include "base/checked.h"
#include "compiler/front/parser.h"

#include <limits.h>

/* A struct or a union whose members are being read. */
typedef struct definition {
    parser *state;
    record *made;
    attributes given;
    size_t packing; /* the most alignment that a member gets */
    bool is_skewed; /* some member is not where its own alignment would put it */
} definition;

/* Those behind the closing brace decide how the members are laid out, so they are read first. */
static const token *parse_last_attributes(parser *state, attributes *into)
{
    const token *open = state->at;
    state->at = fitcl_behind_brackets(state, open);
    if (state->at->kind == TOKEN_NAME)
        fitcl_parse_attributes(state, into);
    const token *end = state->at;
    state->at = open + 1;
    return end;
}

static void place_member(definition *self, member *added, const attributes *given,
                         bool is_bit_field)
{
    parser *state = self->state;
    bool is_packed = given->is_packed || self->given.is_packed;
    size_t usual = fitcl_stated_alignment(added->type), step = fitcl_alignment_of(added->type);
    size_t alignment = fitcl_max(is_packed ? 1 : usual, given->alignment);
    if (self->packing)
        alignment = fitcl_min(alignment, self->packing);
    added->type = fitcl_apply_attributes(
        state, added->type, &(attributes){.alignment = alignment == usual ? 0 : alignment}, true);
    /* Packed bit-fields run on across the numbers that hold them. */
    size_t start = self->made->is_union ? 0 : self->made->bits, unit = CHAR_BIT * step;
    self->is_skewed |=
        is_bit_field && (alignment > step || usual != step || given->alignment ||
                         ((is_packed || self->packing) && start % unit + added->bits > unit));
    fitcl_add_member(self->made, added, is_bit_field, alignment);
    self->is_skewed |= added->offset % step != 0;
    if (is_bit_field && !added->name && state->language->machine == MACHINE_AARCH64)
        self->made->stated_alignment = fitcl_max(self->made->stated_alignment, alignment);
}

static void parse_member(definition *self, const specifiers *base)
{
    parser *state = self->state;
    member *added = NEW(state->space, member);
    const token *start = state->at;
    attributes given = base->attributes;
    fitcl_locate(state, start);
    added->type = fitcl_parse_declarator(state, base->type, &added->name, &given);
    bool is_bit_field = fitcl_accept(state, ":");
    int64_t bits = is_bit_field ? fitcl_parse_constant(state, "the width of a bit-field") : 0;
    fitcl_parse_attributes(state, &given);
    added->type = fitcl_apply_mode(state, added->type, &given);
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
    place_member(self, added, &given, is_bit_field);
}

/* To gcc, `struct tag;` and `name;` declare no member, unlike `struct { ... };`. */
static bool declares_nothing(const parser *state, const token *start)
{
    if (!fitcl_token_is(state->at, ";"))
        return false;
    while (start < state->at && !fitcl_token_among(start, "struct union"))
        start++;
    return start == state->at ||
           (!fitcl_token_is(start + 1, "{") && !fitcl_starts_attribute(start + 1));
}

static void parse_members(void *user)
{
    definition *self = user;
    parser *state = self->state;
    const token *start = state->at;
    fitcl_descend(state);
    self->packing = fitcl_behind_brackets(state, start)[-1].packing;
    const token *end = parse_last_attributes(state, &self->given);
    while (!fitcl_accept(state, "}")) {
        const token *first = state->at;
        fitcl_check_obstacle(state, first);
        if (fitcl_accept(state, ";") || fitcl_parse_static_assertion(state))
            continue;
        const specifiers base = fitcl_parse_specifiers(state, true);
        if (declares_nothing(state, first) && base.type->kind != KIND_OPAQUE)
            continue;
        do
            parse_member(self, &base);
        while (fitcl_accept(state, ","));
        fitcl_expect(state, ";");
    }
    record *made = self->made;
    if (made->depth > DEEPEST_NESTING || made->bits / CHAR_BIT > LARGEST_OBJECT)
        fitcl_stop(state->space, FITCL_ERROR_LIMIT, &start->place,
                   "a struct is limited to 2 GiB and a nesting of %d", DEEPEST_NESTING);
    made->stated_alignment = fitcl_max(made->stated_alignment, self->given.alignment);
    state->at = end;
    state->depth--;
}

/* In place, so that whatever has named the struct before gets the complaint too. */
static void spoil(c_type *type, const token *name, const char *complaint)
{
    *type = (c_type){.kind = KIND_OPAQUE, .name = name, .complaint = complaint, .was_record = true};
}

static void define_record(definition *self, c_type *type, const token *name)
{
    parser *state = self->state;
    self->made = type->record;
    if (fitcl_attempt(state->space, parse_members, self)) {
        if (state->space->status == FITCL_ERROR_BUILD && state->space->place)
            spoil(type, name,
                  fitcl_phrase(state, "could not be read in line %u: %s", state->space->place->line,
                               state->space->cause));
        fitcl_stop_again(state->space);
    }
    if (self->is_skewed || fitcl_size_of(type) % fitcl_alignment_of(type))
        spoil(type, name,
              fitcl_phrase(state,
                           "is a packed struct (line %u) with a member that is not aligned, which "
                           "a device cannot read; leave out the packing, or add padding",
                           name->place.line));
    else
        self->made->is_complete = true;
}

const c_type *fitcl_parse_record(parser *state)
{
    const token *keyword = state->at - 1;
    definition self = {.state = state};
    fitcl_parse_attributes(state, &self.given);
    const token *tag = state->at->kind == TOKEN_NAME ? state->at++ : NULL;
    const symbol *known = tag ? fitcl_find_symbol(state, tag->text, true) : NULL;
    bool defines = fitcl_token_is(state->at, "{");
    if (!tag && !defines)
        fitcl_unexpected(state, "a name or `{`");
    c_type *type = known ? known->tagged : NULL;
    bool starts_anew = defines || fitcl_token_is(state->at, ";");
    if (!type || (starts_anew && known->scope != state->scope) ||
        (defines && (!type->record || type->record->is_complete))) {
        record *made = NEW(state->space, record);
        *made = (record){
            .tag = tag, .unit = keyword->unit, .is_union = fitcl_token_is(keyword, "union")};
        type = fitcl_copy_type(state->space, &(c_type){.kind = KIND_RECORD, .record = made});
        if (tag)
            fitcl_add_symbol(state, tag, SYMBOL_TAG, type)->tagged = type;
    }
    if (defines)
        define_record(&self, type, tag ? tag : keyword);
    return type;
}

static bool holds(fitcl_type type, int64_t least, uint64_t most)
{
    uint64_t largest = UINT64_MAX >> (64 - CHAR_BIT * fitcl_width(type) + fitcl_is_signed(type));
    return most <= largest && least >= (fitcl_is_signed(type) ? -(int64_t)largest - 1 : 0);
}

/* As in gcc, it is unsigned unless a constant is negative. TYPE_NONE if none holds them all. */
static fitcl_type type_of_enumeration(int64_t least, uint64_t most, bool is_packed)
{
    static const fitcl_type types[] = {FITCL_U8,  FITCL_I8,  FITCL_U16, FITCL_I16,
                                       FITCL_U32, FITCL_I32, FITCL_U64, FITCL_I64};
    for (size_t i = 0; i < FITCL_COUNT_OF(types); i++)
        if ((is_packed || fitcl_width(types[i]) >= sizeof(int32_t)) && holds(types[i], least, most))
            return types[i];
    return TYPE_NONE;
}

/* A constant is an int if it fits one. Any other has its enumeration's type once that is known. */
static fitcl_type parse_enumerators(parser *state, bool is_packed)
{
    program *code = state->code;
    const symbol *before = state->newest;
    instruction *value = fitcl_int(code, -1);
    int64_t least = 0;
    uint64_t most = 0;
    while (!fitcl_token_is(state->at, "}")) {
        const token *name = fitcl_expect_name(state);
        fitcl_parse_attributes(state, NULL);
        value = fitcl_accept(state, "=") ? fitcl_parse_typed_constant(state, "an enumerator")
                                         : fitcl_with(code, OP_ADD, value, 1);
        bool is_negative = value->integer < 0 && value->type != FITCL_U64;
        least = is_negative && value->integer < least ? value->integer : least;
        most = is_negative ? most : fitcl_max(most, (uint64_t)value->integer);
        if (is_negative ? value->integer >= INT32_MIN : (uint64_t)value->integer <= INT32_MAX)
            value = fitcl_int(code, value->integer);
        fitcl_add_symbol(state, name, SYMBOL_OPERAND, NULL)->operand = fitcl_number_operand(value);
        if (!fitcl_accept(state, ","))
            break;
    }
    fitcl_type type = type_of_enumeration(least, most, is_packed);
    if (!type)
        fitcl_reject(state, state->at, "no integer type holds all constants of this enumeration");
    for (symbol *each = state->newest; each != before; each = each->earlier)
        if (each->kind == SYMBOL_OPERAND && each->operand.type->number != FITCL_I32)
            each->operand = fitcl_number_operand(fitcl_convert(code, each->operand.value, type));
    fitcl_expect(state, "}");
    return type;
}

const c_type *fitcl_parse_enumeration(parser *state)
{
    attributes given = {0};
    fitcl_parse_attributes(state, &given);
    const token *tag = state->at->kind == TOKEN_NAME ? state->at++ : NULL, *open = state->at;
    const symbol *known = tag ? fitcl_find_symbol(state, tag->text, true) : NULL;
    if (known && !fitcl_token_is(open, "{"))
        return known->operand.type;
    if (!fitcl_token_is(open, "{"))
        fitcl_unexpected(state, "`{`");
    const token *end = parse_last_attributes(state, &given);
    if (given.alignment)
        fitcl_reject(state, open, "an enumeration cannot be `aligned` here; align its variables");
    c_type *type =
        fitcl_copy_type(state->space, fitcl_number_type(parse_enumerators(state, given.is_packed)));
    type->name = open;
    state->at = end;
    const c_type *complete = fitcl_apply_mode(state, type, &given);
    if (tag)
        fitcl_add_symbol(state, tag, SYMBOL_TAG, complete);
    return complete;
}
