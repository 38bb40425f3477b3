/* A source as a whole: its language, its declarations, its entry and its settings. */
#include "c_builtins.cl.h"
#include "c_library.cl.h"
#include "c_limits.cl.h"
#include "c_memory.cl.h"
#include "c_predefined.cl.h"
#include "c_standard.cl.h"
#include "compiler/front/front.h"
#include "compiler/front/preprocess/preprocess.h"

#include <string.h>

/* Follows the source into the preprocessor, to bring out the values of these macros. */
static const char settings_probe[] =
    "\n\n#line 1 \"<fitcl>\"\nfit_settings FIT_COLUMNS ; FIT_REDUCE ; FIT_MOST_PASSES ;\n";

#define STOP(self, place, ...)                                                                     \
    fitcl_stop((self)->code->space, FITCL_ERROR_SIGNATURE, place, __VA_ARGS__)

bool fitcl_tokens_call(const token_list *tokens, const char *name, bool at_top)
{
    int depth = 0;
    for (const token *at = tokens->items; at < tokens->items + tokens->count; at++) {
        depth += (at->text[0] == '{') - (at->text[0] == '}');
        if (at->text[0] == name[0] && !(at_top && depth) && fitcl_token_is(at, name) &&
            fitcl_token_is(at + 1, "("))
            return true;
    }
    return false;
}

static bool opens_genome(const token *open)
{
    return fitcl_token_is(open, "(") &&
           fitcl_token_is(open + 1 + fitcl_token_is(open + 1, "const"), "fit_genome");
}

static machine_kind machine_of(const compile_request *request)
{
#ifdef __aarch64__
    return request->machine ? request->machine : MACHINE_AARCH64;
#else
    return request->machine ? request->machine : MACHINE_X86_64;
#endif
}

static const char *joined(workspace *space, const char *const *parts)
{
    size_t length = 1;
    for (size_t i = 0; parts[i]; i++)
        length += strlen(parts[i]);
    char *text = fitcl_take(space, length, 1), *end = text;
    for (size_t i = 0; parts[i]; i++)
        end = stpcpy(end, parts[i]);
    return text;
}

static const char *text_of_file(workspace *space, const compile_request *request, size_t unit)
{
    size_t start = unit ? request->ends[unit - 1] : 0;
    size_t end = unit < request->further_files ? request->ends[unit] : strlen(request->source);
    const char *own =
        memcpy(fitcl_take(space, end - start + 1, 1), request->source + start, end - start);
    return joined(space,
                  (const char *[]){"#line 1 \"<fitcl>\"\nfit_source\n", own, settings_probe, NULL});
}

static void preprocess(front_end *self, bool is_plain_c)
{
    const compile_request *request = self->request;
    workspace *space = self->code->space;
    const char *precision =
        request->precision == FITCL_F64 || (!request->precision && request->gene_type == FITCL_F64)
            ? "#define FIT_PRECISION 64\n"
            : "#define FIT_PRECISION 32\n";
    const char *plain[] = {machine_of(request) == MACHINE_AARCH64 ? "#define __aarch64__ 1\n"
                                                                  : "#define __x86_64__ 1\n",
                           "#define FIT_PLAIN_C 1\n#line 1 \"<fitcl>\"\n",
                           c_predefined_cl,
                           c_standard_cl,
                           "#pragma fitcl hide\n",
                           c_builtins_cl,
                           c_library_cl,
                           c_memory_cl,
                           "#pragma fitcl show\n",
                           NULL};
    const char *opencl[] = {precision, "#line 1 \"<fitcl>\"\n", c_limits_cl, NULL};
    const char **texts = fitcl_take(space, request->further_files + 3, sizeof *texts);
    texts[0] = joined(space, is_plain_c ? plain : opencl);
    for (size_t unit = 0; unit <= request->further_files; unit++)
        texts[unit + 1] = text_of_file(space, request, unit);
    fitcl_tokens_free(&self->tokens);
    self->refusal = (fitcl_refusal){0};
    self->interface->is_plain_c = is_plain_c;
    self->headers = fitcl_preprocess(space, texts, is_plain_c, machine_of(request), &self->tokens,
                                     &self->refusal);
}

static bool takes_genome(const front_end *self)
{
    const char *wanted = self->request->entry;
    for (const token *at = self->tokens.items; at->kind != TOKEN_END; at++)
        if (opens_genome(at + 1) &&
            (wanted ? fitcl_token_is(at, wanted) : fitcl_token_among(at, "fitness term")))
            return true;
    return false;
}

static void parse_one(void *user)
{
    fitcl_parse_declaration(user);
}

/* What cannot be read is an error only where it is used, so that a whole program may be given. */
static void parse_tolerantly(front_end *self)
{
    parser *state = &self->state;
    const token *start = state->at;
    const symbol *before = state->newest;
    state->refusal_lasts = false;
    instruction_list *made = state->prologue = NEW(state->space, instruction_list);
    fitcl_insert_into(self->code, made);
    fitcl_status status = fitcl_attempt(state->space, parse_one, state);
    fitcl_insert_into(self->code, &self->code->body);
    if (!status) {
        fitcl_move(made->first, NULL, &self->code->body, NULL);
        return;
    }
    if (status == FITCL_ERROR_MEMORY || state->frame || state->scope > SCOPE_FILE ||
        (status == FITCL_ERROR_LIMIT && state->is_plain_c) ||
        (self->request->genes && fitcl_token_is(start, "_Static_assert") &&
         strstr(state->space->cause, "a static assertion fails")))
        fitcl_stop_again(state->space);
    const source_place *place = state->space->place ? state->space->place : &start->place;
    if (!state->is_plain_c)
        fitcl_refuse(&self->refusal, &(token){.place = *place}, "%s", state->space->cause);
    state->at = start;
    state->depth = 0;
    const char *complaint = fitcl_phrase(state, "%s", state->space->cause);
    for (symbol *each = state->newest; each != before; each = each->earlier) {
        if (each->kind == SYMBOL_TAG)
            continue;
        each->kind = SYMBOL_BROKEN;
        each->complaint = complaint;
        each->place = place;
        each->operand.is_place = false;
    }
    fitcl_skip_declaration(state, complaint);
}

/* Behind the values of a file's settings. */
static const token *next_file(const token *at)
{
    while (at->kind != TOKEN_END && !fitcl_token_is(at, "fit_source"))
        at++;
    return at;
}

static void read_declarations(front_end *self)
{
    parser *state = &self->state;
    while (state->at->kind != TOKEN_END) {
        state->unit = state->at->unit;
        if (fitcl_accept(state, "fit_source"))
            state->scope = SCOPE_FILE;
        else if (fitcl_token_is(state->at, "fit_settings"))
            state->at = next_file(state->at);
        else if (!fitcl_accept(state, ";"))
            parse_tolerantly(self);
    }
    fitcl_link_units(state);
}

static const symbol *defined_function(front_end *self, const char *name)
{
    const symbol *found = fitcl_find_definition(&self->state, name);
    found = found ? found : fitcl_find_symbol(&self->state, name, false);
    if (found && found->kind == SYMBOL_BROKEN)
        STOP(self, found->place, "%s() cannot be read: %s", name, found->complaint);
    bool suits = found && found->kind == SYMBOL_FUNCTION &&
                 (self->state.is_plain_c ? found->body != NULL
                                         : opens_genome(found->operand.type->parameters));
    return suits ? found : NULL;
}

/* Anywhere, or with `caller` in that function's own body. */
static bool is_called(front_end *self, const symbol *function, const symbol *caller)
{
    const token *at = caller ? caller->body : self->tokens.items;
    const token *end = caller ? fitcl_behind_brackets(&self->state, at) : at + self->tokens.count;
    for (; at < end; at++)
        if (fitcl_token_is(at, function->name->text) && fitcl_token_is(at + 1, "(") &&
            !opens_genome(at + 1))
            return true;
    return false;
}

/* Other files may use the name `term` for helpers of their own. */
static bool fitness_stands_alone(front_end *self, const symbol *fitness)
{
    self->state.unit = fitness ? fitness->unit : 0;
    return fitness && self->request->further_files &&
           !fitcl_find_symbol(&self->state, "term", false);
}

static const symbol *choose_entry(front_end *self)
{
    const char *wanted = self->request->entry;
    const symbol *fitness = defined_function(self, wanted ? wanted : "fitness");
    const symbol *other = wanted || fitness_stands_alone(self, fitness)
                              ? NULL
                              : fitcl_find_definition(&self->state, "term");
    bool ignores_term =
        wanted || (fitness && self->state.is_plain_c && (!other || other->kind == SYMBOL_BROKEN));
    const symbol *term = ignores_term ? NULL : defined_function(self, "term");
    const char *source = self->request->further_files ? "the program" : self->request->path;
    if (!fitness && wanted)
        STOP(self, NULL, "%s does not define the entry, %.100s()", source, wanted);
    if (!fitness && !term)
        STOP(self, NULL,
             "%s defines neither fitness() nor term(); write `double fitness(const double *x, int "
             "n)`, "
             "or name your function with --entry NAME or `.entry`",
             source);
    if (!fitness || !term)
        return fitness ? fitness : term;
    if (self->state.is_plain_c)
        return is_called(self, fitness, term) ? term : fitness;
    if (is_called(self, fitness, NULL) == is_called(self, term, NULL))
        STOP(self, &term->name->place, "both fitness() and term() are defined; keep one of them");
    return is_called(self, fitness, NULL) ? term : fitness;
}

typedef struct setting {
    parser *state;
    const char *name;
    int64_t value;
} setting;

static void parse_setting(void *user)
{
    setting *self = user;
    if (!fitcl_accept(self->state, self->name))
        self->value = fitcl_parse_constant(self->state, "it");
    fitcl_expect(self->state, ";");
}

/* The value of a macro, or `otherwise` if there is none of that name. */
static int64_t read_number(front_end *self, const char *name, int64_t otherwise, int64_t most)
{
    setting read = {&self->state, name, otherwise};
    fitcl_status status = fitcl_attempt(self->code->space, parse_setting, &read);
    if (status == FITCL_ERROR_MEMORY)
        fitcl_stop_again(self->code->space);
    if (status || read.value < 1 || read.value > most)
        STOP(self, NULL, "%s: %s must be an integer constant from 1 to %lld", self->request->path,
             name, (long long)most);
    return read.value;
}

static void read_reductions(front_end *self)
{
    parser *state = &self->state;
    if (fitcl_accept(state, "FIT_REDUCE"))
        return;
    char *list = fitcl_take(state->space, MOST_COLUMNS, sizeof "FIT_MEAN, "), *end = list;
    size_t count = 0;
    while (count < MOST_COLUMNS &&
           fitcl_token_among(state->at, "FIT_SUM FIT_MEAN FIT_MIN FIT_MAX")) {
        end = stpcpy(stpcpy(end, count++ ? ", " : ""), state->at++->text);
        if (!fitcl_accept(state, ","))
            break;
    }
    if (!fitcl_token_is(state->at, ";") || (count != 1 && count != self->interface->columns))
        STOP(self, NULL,
             "%s: FIT_REDUCE must be FIT_SUM, FIT_MEAN, FIT_MIN or FIT_MAX, or a list with one of "
             "them "
             "for each of the %zu columns",
             self->request->path, self->interface->columns);
    self->interface->reductions = list;
}

static void read_settings(front_end *self)
{
    function_interface *interface = self->interface;
    interface->columns = 1;
    interface->reductions = "FIT_SUM";
    if (!self->request->genes)
        return;
    self->state.unit = self->entry->unit;
    self->state.at = self->entry->name;
    while (self->state.at->kind != TOKEN_END && !fitcl_token_is(self->state.at, "fit_settings"))
        self->state.at++;
    if (!fitcl_accept(&self->state, "fit_settings")) {
        fitcl_refuse(&self->refusal, self->entry->name, "a comment is left open");
        return;
    }
    interface->columns = (size_t)read_number(self, "FIT_COLUMNS", 1, MOST_COLUMNS);
    read_reductions(self);
    fitcl_expect(&self->state, ";");
    interface->most_passes = read_number(self, "FIT_MOST_PASSES", 1 << 30, (int64_t)1 << 62);
}

void fitcl_read_unit(front_end *self)
{
    workspace *space = self->code->space;
    bool may_take_genome = strstr(self->request->source, "fit_genome") != NULL;
    preprocess(self, !may_take_genome);
    if (may_take_genome && !takes_genome(self))
        preprocess(self, true);
    bool is_plain_c = self->interface->is_plain_c;
    if (!is_plain_c && self->request->further_files)
        STOP(self, NULL, "a function of a fit_genome is one file; use #include, or write plain C");
    /* Without the number of genes only the signature is wanted, whatever an #error says. */
    if (is_plain_c && self->refusal.reason[0] && self->request->genes)
        fitcl_stop(space, FITCL_ERROR_BUILD, &self->refusal.place, "%s", self->refusal.reason);
    fitcl_check_language(space, self->tokens.items, is_plain_c);
    size_t count = self->tokens.count + 1;
    self->state = (parser){.space = space,
                           .code = self->code,
                           .first = self->tokens.items,
                           .at = self->tokens.items,
                           .is_plain_c = is_plain_c,
                           .machine = machine_of(self->request),
                           .headers = self->headers,
                           .constructor = fitcl_find_constructor(self->tokens.items),
                           .buckets = fitcl_take(space, count, sizeof(symbol *)),
                           .bucket_count = count,
                           .statics = fitcl_take(space, count, sizeof(symbol *)),
                           .precision = self->request->precision ? self->request->precision
                                        : self->request->gene_type == FITCL_F64 ? FITCL_F64
                                                                                : FITCL_F32};
    read_declarations(self);
    self->entry = choose_entry(self);
    read_settings(self);
}
