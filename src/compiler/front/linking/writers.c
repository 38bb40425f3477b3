/*
 * Finds where the rest of the program writes to globals and statics: the functions that the entry
 * never calls, and those that they share with it. Such a function often cannot be parsed, since it
 * works on files, so this goes by tokens: it follows a variable's name through its subscripts and
 * members, and its address into local pointers, parameters and results.
 */
#include "compiler/front/linking/skim.h"
#include "compiler/memory/trace.h"

#include <string.h>

#define ASSIGNING "= += -= *= /= %= &= |= ^= <<= >>= ++ --"

enum { DEEPEST_FOLLOWED = 6, MOST_TOKENS_FOLLOWED = 4000000 };

/* Some bytes of a global, and their type as far as that is known. */
typedef struct part {
    object *global; /* NULL for anything else */
    footprint bytes;
    const c_type *type;
    const char *name;
    bool is_const;
    bool is_beyond; /* stands for what the pointers in these bytes lead to */
} part;

typedef struct local {
    struct local *earlier;
    const token *name, *scope_end;
    part pointed_to;
} local;

typedef struct result {
    struct result *next;
    part pointed_to;
} result;

typedef struct summary {
    result *results; /* the addresses that a function may return */
} summary;

typedef struct search {
    const symbol *entry;
    summary **summaries; /* by the first token of the body, once that is being read */
    size_t followed;     /* tokens, in all the functions that addresses are passed to */
} search;

typedef struct reader {
    parser *state;
    search *whole;
    const symbol *writer; /* the function to blame */
    const symbol *function;
    summary *summary;
    /* Where the function is read only for an address that this call passes. */
    const struct reader *caller;
    const token *call;
    unsigned depth;
    local *locals;
} reader;

static void read_function(reader self, size_t parameter, part given);
static void read_use(const reader *self, const token *name, const token *next, part used,
                     bool is_address);

static void add_write(const reader *self, object *global, footprint bytes, const char *name,
                      const token *at)
{
    unseen_write *added = NEW(self->state->space, unseen_write);
    *added = (unseen_write){global->unseen, bytes, name, self->writer->name->text, &at->place};
    global->unseen = added;
}

/* What an initialiser makes a pointer in `pointers` lead to; or NULL. */
static object *first_target(const instruction *store, const part *pointers)
{
    if (store->op != OP_STORE || !store->operands[ADDRESS] ||
        store->operands[ADDRESS]->object != pointers->global ||
        !fitcl_is_constant(store->operands[INDEX]))
        return NULL;
    int64_t offset = store->operands[INDEX]->integer * (int64_t)sizeof(int32_t);
    return fitcl_footprints_meet((footprint){offset, offset, .width = 1}, pointers->bytes)
               ? store->operands[STORED]->object
               : NULL;
}

static void note_write(const reader *self, const part *written, const token *at)
{
    if (!written->is_beyond) {
        if (!written->is_const)
            add_write(self, written->global, written->bytes, written->name, at);
        return;
    }
    for (const instruction *each = self->state->code->body.first; each; each = each->next) {
        object *reached = first_target(each, written);
        if (reached && reached->name)
            add_write(self, reached, (footprint){.width = INT32_MAX}, reached->name, at);
    }
}

static part element_of(part whole)
{
    if (whole.type && whole.type->kind == KIND_POINTER) {
        /* Text is mostly a literal, which nothing writes. */
        const c_type *element = fitcl_innermost(whole.type->base);
        bool is_fixed =
            element->is_const || (element->kind == KIND_NUMBER && fitcl_size_of(element) == 1);
        return is_fixed ? (part){0} : (part){whole.global, whole.bytes, .is_beyond = true};
    }
    if (!whole.type || whole.type->kind != KIND_ARRAY)
        return whole;
    int64_t size = (int64_t)fitcl_size_of(whole.type = whole.type->base);
    whole.bytes.last += whole.bytes.width > size ? whole.bytes.width - size : 0;
    whole.bytes.step = fitcl_common_divisor(whole.bytes.step, size);
    whole.bytes.width = size;
    return whole;
}

static part member_of(parser *state, part whole, const token *name)
{
    const member *found = NULL;
    while (whole.type && whole.type->record && (!found || !found->name)) {
        found = fitcl_find_member(whole.type->record, name->text);
        whole.type = found ? found->type : NULL;
        if (found)
            whole.bytes = (footprint){whole.bytes.first + (int64_t)found->offset,
                                      whole.bytes.last + (int64_t)found->offset, whole.bytes.step,
                                      (int64_t)fitcl_size_of(found->type)};
    }
    whole.name = found ? fitcl_phrase(state, "%s.%s", whole.name, name->text) : whole.name;
    return whole;
}

static local *find_local(const reader *self, const token *name)
{
    local *at = self->locals;
    while (at && (at->scope_end < name || !fitcl_token_is(at->name, name->text)))
        at = at->earlier;
    return at;
}

static const symbol *find_global(const reader *self, const token *name)
{
    parser *state = self->state;
    state->unit = self->function->unit;
    const symbol *found = fitcl_find_global(state, name->text);
    bool is_defined = found && (found->body || found->operand.is_place);
    const symbol *other = is_defined ? NULL : fitcl_find_exported(state, name->text);
    return other ? other : found;
}

/* Of C's library, and of anything else that has no body here. */
static bool may_write_argument(const reader *self, const token *name, const symbol *callee,
                               size_t number)
{
    if (fitcl_token_among(name, "printf fprintf fwrite write puts fputs strlen strcmp strncmp "
                                "memcmp strchr strstr bsearch fopen atoi atof free assert "
                                "atol perror system getenv strrchr strdup open remove"))
        return false;
    if (fitcl_token_among(name, "memcpy memmove strcpy strncpy strcat sprintf snprintf"))
        return !number;
    if (!callee || callee->kind != SYMBOL_FUNCTION)
        return !fitcl_token_among(name, "sscanf strtod strtol") || number;
    const signature taken = fitcl_signature_of(self->state, callee->operand.type);
    return number >= taken.count || !taken.types[number]->base ||
           !fitcl_innermost(taken.types[number]->base)->is_const;
}

static void pass_address(const reader *self, const token *name, size_t number, part given)
{
    const symbol *callee = find_local(self, name) ? NULL : find_global(self, name);
    if (callee && callee->body && callee->scope != SCOPE_LIBRARY) {
        reader inner = *self;
        inner.function = callee;
        inner.caller = self;
        inner.call = name;
        inner.locals = NULL;
        if (++inner.depth <= DEEPEST_FOLLOWED)
            read_function(inner, number, given);
    } else if (may_write_argument(self, name, callee, number)) {
        note_write(self, &given, name);
    }
}

/* A table of zeros is sure to be waiting for more, and a number's address has no other use. */
static void keep_address(const reader *self, const token *at, part given)
{
    bool is_number = given.type && given.type->kind == KIND_NUMBER && !given.bytes.step;
    if (!given.is_beyond && (is_number || !given.global->image_bytes))
        note_write(self, &given, at);
}

static bool returns_pointer(const symbol *function)
{
    return function->operand.type->base->kind == KIND_POINTER;
}

static void return_address(const reader *self, part given)
{
    if (self->caller) {
        read_use(self->caller, self->call, fitcl_behind(self->call + 1), given, true);
        return;
    }
    for (const result *each = self->summary->results; each; each = each->next)
        if (each->pointed_to.global == given.global && each->pointed_to.type == given.type &&
            !memcmp(&each->pointed_to.bytes, &given.bytes, sizeof given.bytes))
            return;
    result *added = NEW(self->state->space, result);
    *added = (result){self->summary->results, given};
    self->summary->results = added;
}

/* Goes outwards from an address behind `at`, to the call, assignment or `return` that takes it. */
static void follow_address(const reader *self, const token *at, part given)
{
    if (!given.global)
        return;
    size_t commas = 0;
    for (int depth = 0; at > self->function->body && !fitcl_token_among(at, "; sizeof"); at--) {
        depth += fitcl_token_among(at, ") ] }") - fitcl_token_among(at, "( [ {");
        commas += !depth && fitcl_token_is(at, ",");
        if (!depth && !commas && fitcl_token_is(at, "=")) {
            local *pointer = fitcl_token_among(at - 2, ". ->") ? NULL : find_local(self, at - 1);
            if (pointer)
                pointer->pointed_to = given;
            else
                keep_address(self, at, given);
            return;
        }
        if (fitcl_token_is(at, "return") && returns_pointer(self->function)) {
            return_address(self, given);
            return;
        }
        if (depth >= 0)
            continue;
        if (fitcl_token_is(at, "{") && fitcl_starts_initializer(at))
            keep_address(self, at, given);
        if (!fitcl_token_is(at, "(") || fitcl_token_among(at - 1, "if while for switch sizeof"))
            return;
        if (at[-1].kind == TOKEN_NAME && !fitcl_token_among(at - 1, "return else do")) {
            pass_address(self, at - 1, commas, given);
            return;
        }
        const token *next = fitcl_behind(at);
        bool is_place = fitcl_token_is(at - 1, "*") || fitcl_token_among(next, "[ ->");
        while (fitcl_token_among(next, "[ . ->"))
            next = fitcl_token_is(next, "[") ? fitcl_behind(next) : next + 2;
        if (is_place && fitcl_token_among(next, ASSIGNING))
            note_write(self, &given, at);
        if (is_place)
            return;
        depth = 0, commas = 0;
    }
}

/* The tokens from `first` up to `next`, which stand for a part or for its address. */
typedef struct use {
    const token *first, *next;
    part used;
    bool is_address;
} use;

static void take_suffixes(const reader *self, use *at)
{
    for (; fitcl_token_among(at->next, "[ . ->"); at->is_address = false) {
        bool is_subscript = fitcl_token_is(at->next, "[");
        if (!at->is_address && !fitcl_token_is(at->next, "."))
            at->used = element_of(at->used);
        at->used = is_subscript ? at->used : member_of(self->state, at->used, at->next + 1);
        at->next = is_subscript ? fitcl_behind(at->next) : at->next + 2;
    }
    if (at->used.type && at->used.type->kind == KIND_ARRAY && !at->is_address)
        at->used = element_of(at->used), at->is_address = true;
}

/* Takes in the operator or the brackets around it. Returns false if there are none to take. */
static bool widen(use *at)
{
    const token *before = at->first - 1;
    if (at->is_address && fitcl_token_among(at->next, "++ --")) {
        at->next++;
        return true;
    }
    if (fitcl_is_prefix(before, "*") &&
        (at->is_address || (at->used.type && at->used.type->base))) {
        if (!at->is_address && fitcl_token_among(at->next, "++ --"))
            at->next++;
        at->used = at->is_address ? at->used : element_of(at->used);
        at->is_address = false;
    } else if (fitcl_token_is(before, "(") && fitcl_token_is(at->next, ")") &&
               (before[-1].kind != TOKEN_NAME || fitcl_token_among(before - 1, "return else do"))) {
        at->next++;
    } else if (!at->is_address || !fitcl_token_among(before, "++ --")) {
        return false;
    }
    at->first = before;
    return true;
}

/* With `is_address`, the tokens up to `next` are a local pointer to `used`, or a call for one. */
static void read_use(const reader *self, const token *name, const token *next, part used,
                     bool is_address)
{
    use at = {name, next, used, is_address};
    do
        take_suffixes(self, &at);
    while (widen(&at));
    if (!at.used.global)
        return;
    bool is_assigned = fitcl_token_among(at.next, ASSIGNING);
    if (!at.is_address && (is_assigned || fitcl_token_among(at.first - 1, "++ --")))
        note_write(self, &at.used, name);
    else if (at.is_address ? !is_assigned : fitcl_is_prefix(at.first - 1, "&"))
        follow_address(self, at.first - 1, at.used);
    else if (!at.is_address && at.used.type && at.used.type->kind == KIND_POINTER)
        follow_address(self, at.first - 1, element_of(at.used));
}

/* Reads each function once. What a shared one writes is blamed on `caller`. */
static const summary *summary_of(parser *state, search *whole, const symbol *function,
                                 const symbol *caller)
{
    summary **known = &whole->summaries[function->body - state->first];
    if (!*known) {
        *known = NEW(state->space, summary);
        read_function((reader){state, whole, function->is_read ? caller : function, function,
                               .summary = *known},
                      SIZE_MAX, (part){0});
    }
    return *known;
}

/* A function that the entry calls too may take other branches here, and so may the entry. */
static void read_mention(const reader *self, const token *name, const symbol *function)
{
    if (function == self->whole->entry ? !fitcl_passes_no_genome(name)
                                       : !(function->is_read || returns_pointer(function)))
        return;
    const summary *called = summary_of(self->state, self->whole, function, self->writer);
    for (const result *each = called->results; each && fitcl_token_is(name + 1, "(");
         each = each->next)
        read_use(self, name, fitcl_behind(name + 1), each->pointed_to, true);
}

static void read_name(const reader *self, const token *name)
{
    const local *own = find_local(self, name);
    if (own && own->pointed_to.global)
        read_use(self, name, name + 1, own->pointed_to, true);
    if (self->caller || (own && own->name == name))
        return;
    const symbol *global =
        own ? self->state->statics[own->name - self->state->first] : find_global(self, name);
    if (global && global->body && global->scope == SCOPE_FILE)
        read_mention(self, name, global);
    if (!global || global->kind != SYMBOL_OPERAND || !global->operand.is_place)
        return;
    const c_type *type = global->operand.type;
    read_use(self, name, name + 1,
             (part){global->operand.address->object,
                    {.width = (int64_t)fitcl_size_of(type)},
                    type,
                    name->text,
                    .is_const = fitcl_innermost(type)->is_const},
             false);
}

/* A type from a header that is not read, such as FILE, shows by what follows it. */
static bool starts_declaration(const reader *self, const token *at)
{
    const token *next = at + 1;
    while (fitcl_token_is(next, "*"))
        next++;
    self->state->unit = self->function->unit;
    return at->kind == TOKEN_NAME && !find_local(self, at) &&
           !fitcl_token_among(at, "extern return else do goto case sizeof") &&
           (fitcl_starts_type(self->state, at) || next->kind == TOKEN_NAME);
}

static void declare(reader *self, const token *at, const token *scope_end, size_t parameter,
                    part given)
{
    for (size_t number = 0;; number++, at++) {
        const token *name = fitcl_declared_name(at);
        if (name && !fitcl_token_is(name + 1, "(")) {
            local *added = NEW(self->state->space, local);
            *added =
                (local){self->locals, name, scope_end, number == parameter ? given : (part){0}};
            self->locals = added;
        }
        while (at->kind != TOKEN_END && !fitcl_token_among(at, ", ; ) }"))
            at = fitcl_behind(at);
        if (!fitcl_token_is(at, ","))
            return;
    }
}

static void read_function(reader self, size_t parameter, part given)
{
    const token *at = self.function->body, *end = fitcl_behind(at);
    if (self.caller && (self.whole->followed += (size_t)(end - at)) > MOST_TOKENS_FOLLOWED)
        return;
    fitcl_descend(self.state);
    declare(&self, self.function->operand.type->parameters + 1, end, parameter, given);
    for (at++; at < end; at++) {
        at = fitcl_pass_disabled(self.state, at);
        bool starts_statement = fitcl_token_among(at - 1, "{ ; }") ||
                                (fitcl_token_is(at - 1, "(") && fitcl_token_is(at - 2, "for"));
        if (starts_statement && starts_declaration(&self, at))
            declare(&self, at, fitcl_end_of_scope(at), SIZE_MAX, given);
        else if (at->kind == TOKEN_NAME && !fitcl_token_among(at - 1, ". ->"))
            read_name(&self, at);
    }
    self.state->depth--;
}

/* Without `main`, other files belong to the program, and one of them will fill what is blank. */
static void suspect_blanks(parser *state)
{
    for (const symbol *each = state->newest; each; each = each->earlier) {
        if (each->scope != SCOPE_FILE || !each->operand.is_place || !each->is_blank ||
            each->is_static)
            continue;
        object *global = each->operand.address->object;
        unseen_write *added = NEW(state->space, unseen_write);
        *added = (unseen_write){.bytes.width = (int64_t)fitcl_size_of(each->operand.type),
                                .name = each->name->text,
                                .place = &each->name->place};
        global->unseen = added;
    }
}

void fitcl_find_unseen_writes(parser *state, const symbol *entry)
{
    /* OpenCL C is no part of a larger program, and has neither of the remedies. */
    if (state->first_state || state->language->may_run_as_written)
        return;
    search whole = {entry,
                    .summaries = fitcl_take(state->space, state->bucket_count, sizeof(summary *))};
    if (!fitcl_find_exported(state, "main"))
        suspect_blanks(state);
    for (const symbol *each = state->newest; each; each = each->earlier)
        if (each->scope == SCOPE_FILE && each->body && !each->is_read)
            summary_of(state, &whole, each, each);
}
