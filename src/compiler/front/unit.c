/* A source as a whole: its language, its declarations, its entry and its settings. */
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

bool fitcl_calls_between(const token *first, const token *end, const symbol *function)
{
    for (const token *at = first; at < end; at++)
        if (fitcl_token_is(at, function->name->text) && fitcl_token_is(at + 1, "(") &&
            !fitcl_opens_genome(at + 1))
            return true;
    return false;
}

static fitcl_type precision_of(const compile_request *request)
{
    return request->precision                ? request->precision
           : request->gene_type == FITCL_F64 ? FITCL_F64
                                             : FITCL_F32;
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

static void preprocess(front_end *self, const language *chosen)
{
    const compile_request *request = self->request;
    workspace *space = self->code->space;
    language *rules = &self->language;
    *rules = *chosen;
    rules->machine = chosen->machine ? chosen->machine : machine_of(request);
    rules->literal_type = chosen->literal_type ? chosen->literal_type : precision_of(request);
    const char *target = rules->machine == MACHINE_X86_64    ? "#define __x86_64__ 1\n"
                         : rules->machine == MACHINE_AARCH64 ? "#define __aarch64__ 1\n"
                         : rules->literal_type == FITCL_F64  ? "#define FIT_PRECISION 64\n"
                                                             : "#define FIT_PRECISION 32\n";
    const char **texts = fitcl_take(space, request->further_files + 3, sizeof *texts);
    texts[0] = joined(space, (const char *[]){target, joined(space, rules->library), NULL});
    for (size_t unit = 0; unit <= request->further_files; unit++)
        texts[unit + 1] = text_of_file(space, request, unit);
    fitcl_tokens_free(&self->tokens);
    self->refusal = (fitcl_refusal){0};
    self->headers = fitcl_preprocess(space, texts, rules, &self->tokens, &self->refusal);
}

static bool takes_genome(const front_end *self)
{
    const char *wanted = self->request->entry;
    for (const token *at = self->tokens.items; at->kind != TOKEN_END; at++)
        if (fitcl_opens_genome(at + 1) &&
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
        (status == FITCL_ERROR_LIMIT && !self->language.may_run_as_written) ||
        (self->request->genes && fitcl_token_is(start, "_Static_assert") &&
         strstr(state->space->cause, "a static assertion fails")))
        fitcl_stop_again(state->space);
    const source_place *place = state->space->place ? state->space->place : &start->place;
    if (self->language.may_run_as_written)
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

const symbol *fitcl_function_named(front_end *self, const char *name)
{
    const symbol *found = fitcl_find_definition(&self->state, name);
    found = found ? found : fitcl_find_symbol(&self->state, name, false);
    if (found && found->kind == SYMBOL_BROKEN)
        STOP(self, found->place, "%s() cannot be read: %s", name, found->complaint);
    return found && found->kind == SYMBOL_FUNCTION ? found : NULL;
}

static const symbol *choose_entry(front_end *self)
{
    const symbol *chosen = self->language.entry->choose(self);
    const char *source = self->request->further_files ? "the program" : self->request->path;
    if (!chosen && self->request->entry)
        STOP(self, NULL, "%s does not define the entry, %.100s()", source, self->request->entry);
    if (!chosen)
        STOP(self, NULL,
             "%s defines neither fitness() nor term(); write `double fitness(const double *x, int "
             "n)`, or name your function with --entry NAME or `.entry`",
             source);
    return chosen;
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
    fitcl_expect(&self->state, "fit_settings");
    interface->columns = (size_t)read_number(self, "FIT_COLUMNS", 1, MOST_COLUMNS);
    read_reductions(self);
    fitcl_expect(&self->state, ";");
    interface->most_passes = read_number(self, "FIT_MOST_PASSES", 1 << 30, (int64_t)1 << 62);
}

void fitcl_read_unit(front_end *self)
{
    workspace *space = self->code->space;
    bool may_take_genome = strstr(self->request->source, "fit_genome") != NULL;
    preprocess(self, may_take_genome ? &fitcl_opencl_c : &fitcl_plain_c);
    if (may_take_genome && !takes_genome(self))
        preprocess(self, &fitcl_plain_c);
    bool may_run_as_written = self->language.may_run_as_written;
    if (may_run_as_written && self->request->further_files)
        STOP(self, NULL, "a function of a fit_genome is one file; use #include, or write plain C");
    /* Without the number of genes only the signature is wanted, whatever an #error says. */
    if (!may_run_as_written && self->refusal.reason[0] && self->request->genes)
        fitcl_stop(space, FITCL_ERROR_BUILD, &self->refusal.place, "%s", self->refusal.reason);
    fitcl_check_language(space, self->tokens.items);
    size_t count = self->tokens.count + 1;
    self->state = (parser){.space = space,
                           .code = self->code,
                           .is_folded = NEW_TABLE(self->code),
                           .first = self->tokens.items,
                           .at = self->tokens.items,
                           .language = &self->language,
                           .headers = self->headers,
                           .constructor = fitcl_find_constructor(self->tokens.items),
                           .buckets = fitcl_take(space, count, sizeof(symbol *)),
                           .bucket_count = count,
                           .statics = fitcl_take(space, count, sizeof(symbol *)),
                           .precision = precision_of(self->request)};
    read_declarations(self);
    self->entry = choose_entry(self);
    read_settings(self);
}
