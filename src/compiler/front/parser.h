/*
 * What the parts of the parser share. It checks types and makes instructions as it reads. A
 * function's body is read at each call, which inlines it; a function that is never called is never
 * read.
 */
#ifndef FITCL_COMPILER_FRONT_PARSER_H
#define FITCL_COMPILER_FRONT_PARSER_H

#include "compiler/front/preprocess/preprocess.h"
#include "compiler/front/types.h"
#include "compiler/ir/build.h"

typedef struct symbol symbol;

/* A subscript whose guard is due once the element is read or written. */
typedef struct subscript {
    const struct subscript *outer;
    instruction *index;
    size_t length;
    const char *name;
} subscript;

/* What an expression gives: a value, or a place in an object. */
typedef struct operand {
    const c_type *type;
    /* A number; for a pointer or a place the index, in steps of the alignment of what lies there.
     */
    instruction *value;
    instruction *address;
    bool is_place;

    const token *name;  /* of the variable or member, or the string */
    const token *whole; /* for a member, the variable or pointer through which it is reached */
    const subscript *subscripts;
    bool is_inside; /* its object, if the subscripts are */
    access_kind kind;
    const byte_layout *view;
    unsigned bits, shift; /* of a bit-field. A value has `bits` if it computes in only so many */

    instruction *constant;  /* what a `const` place holds, where that is known */
    const symbol *function; /* that it names */
    const char *text;       /* of a string literal */
    instruction *call; /* of a result or a struct literal: where it starts, behind any arguments */
    bool is_product;   /* may fuse with a sum */

    /* For warnings about OpenCL C. */
    const token *rounded; /* a literal that lost digits as a float */
    const token *wraps;   /* a `-` that C would let go below zero */
    bool is_from_abs;
} operand;

typedef enum symbol_kind {
    SYMBOL_OPERAND, /* a variable, an enumerator, or a function that was passed to the library */
    SYMBOL_FUNCTION,
    SYMBOL_EXTERN, /* a variable that is defined elsewhere, if at all */
    SYMBOL_TYPE,
    SYMBOL_TAG,
    SYMBOL_BROKEN, /* its declaration could not be read */
} symbol_kind;

struct symbol {
    symbol *in_bucket, *earlier;
    const token *name;
    symbol_kind kind;
    const struct frame *frame; /* NULL at file scope */
    unsigned scope, unit;
    operand operand;       /* with the `type` of any kind of symbol */
    const token *body;     /* of a function */
    const char *complaint; /* of a broken one, at `place` */
    const source_place *place;
    symbol *revealed;         /* at file scope, for which this one stands in a block */
    const symbol *definition; /* of a declaration, once it has been used */
    bool is_static, is_weak, is_common;
    bool is_blank;    /* a global without an initialiser */
    bool is_read;     /* a function that has been inlined */
    bool is_inline;   /* in all its declarations, so that it is no definition for other files */
    bool awaits_link; /* its initialiser is read again once all files have been */
    bool is_lasting;  /* no later declaration mends it */
    c_type *tagged;   /* of a tag: the struct that is yet to be filled in */
};

enum { SCOPE_LIBRARY, SCOPE_FILE };

/* A call that is being inlined. */
typedef struct frame {
    struct frame *caller;
    const symbol *function;
    const token *blamed; /* in the library: the user's call */
    const token *site;
    const char *format; /* of a variadic function, if its last named argument is one */
    const struct call_argument *rest; /* the arguments for that */
    operand result;
    bool has_return;
    instruction *whole, *breaks, *continues; /* the targets of return, break and continue */
    struct label *labels;
} frame;

typedef struct warning {
    struct warning *next;
    const source_place *place;
    const char *text;
} warning;

typedef struct parser {
    workspace *space;
    program *code;
    const token *first, *at;
    const language *language;
    bool in_directive;
    preprocessor *headers;    /* NULL in a directive */
    const token *constructor; /* the first attribute that makes a function run before main */
    bool refusal_lasts;       /* what has failed also holds for later declarations of the name */
    fitcl_type precision;

    symbol **buckets, *newest;
    size_t bucket_count;
    symbol **statics; /* by the token that names them */
    unsigned scope, depth;
    unsigned unit;    /* the file whose declarations are read; in a function, that one's counts */
    bool is_linked;   /* all files have been read */
    bool awaits_link; /* the initialiser at hand names what another file may define */
    struct late_value *late_values;
    mark_table is_folded; /* by object: a `const` number that was used outside all functions */
    const program_state *first_state; /* may be NULL */
    frame *frame;
    instruction_list *prologue; /* gives each individual its file-scope and static variables */
    size_t work;
    const byte_layout *layouts[TYPE_TRUTH]; /* of numbers by their type, and first of a pointer */
    record *laid_out;
    struct literal *literals;
    struct addressed_function *addressed;
    size_t calls; /* of the source's own functions, so far */

    struct stored_index *stored_indices;
    uint64_t pointers_cast_from, pointers_cast_to; /* their kinds, as bits */
    bool casts_holders;  /* memory that holds pointers is seen as a new type */
    bool mixes_pointers; /* one that is stored may be read as another type */

    struct candidate *candidates; /* for calls through pointers */
    bool has_candidates;
    size_t choices; /* the product of the candidates of those being read; or 0 */

    bool is_mistake; /* the error is reported even where the code cannot be reached */
    bool is_final;   /* the error also holds for the source as written */
    warning *warnings;
} parser;

/* Where the parser was, to go back there. */
typedef struct parser_position {
    const token *at;
    symbol *newest;
    unsigned scope, depth;
    size_t choices;
    frame *frame;
    instruction *breaks, *continues, *before;
    instruction_list *into;
    const source_place *place;
} parser_position;

/* parser.c: the cursor and the scopes. */
parser_position fitcl_position(const parser *state);
void fitcl_resume(parser *state, const parser_position *position);
/* If the step rejects the source, this goes back to where it was and returns false. */
bool fitcl_try(parser *state, void (*step)(void *user), void *user);
__attribute__((format(printf, 3, 4))) _Noreturn void fitcl_reject(parser *state, const token *at,
                                                                  const char *format, ...);
/* For what gcc would not compile either. */
__attribute__((format(printf, 3, 4))) _Noreturn void
fitcl_reject_mistake(parser *state, const token *at, const char *format, ...);
_Noreturn void fitcl_unexpected(parser *state, const char *wanted);
/* Only the first of each `format` is kept. Its %s is the token's text. */
void fitcl_warn(parser *state, const token *at, const char *format);
__attribute__((format(printf, 2, 3))) const char *fitcl_phrase(parser *state, const char *format,
                                                               ...);
/* Stops if the preprocessor has left an obstacle on the token. */
void fitcl_check_obstacle(parser *state, const token *at);
bool fitcl_accept(parser *state, const char *text);
void fitcl_expect(parser *state, const char *text);
const token *fitcl_expect_name(parser *state);
/* The token behind the bracket that closes the one at `open`. */
const token *fitcl_behind_brackets(parser *state, const token *open);
/* The instructions that follow stem from this token. */
void fitcl_locate(parser *state, const token *at);
/* Counts a level of nesting, which the caller takes off `depth` again. */
void fitcl_descend(parser *state);
symbol **fitcl_bucket_of(const parser *state, const char *name);
symbol *fitcl_find_symbol(const parser *state, const char *name, bool is_tag);
/* The latest one at the scope of this file or the library, whatever hides it; or NULL. */
symbol *fitcl_find_global(const parser *state, const char *name);
symbol *fitcl_add_symbol(parser *state, const token *name, symbol_kind kind, const c_type *type);
/* Returns what fitcl_leave_scope needs. */
symbol *fitcl_enter_scope(parser *state);
void fitcl_leave_scope(parser *state, symbol *newest);

/* tolerance.c */
/* Whether a refusal may stand here, in place of what cannot be run. */
bool fitcl_may_tolerate(const parser *state);
/* If the step meets what cannot be run, this takes back all that it made and returns false. */
bool fitcl_tolerate(parser *state, void (*step)(void *user), void *user);
void fitcl_refuse_here(parser *state, const char *cause);
/* For the cause of the step that has just failed. */
void fitcl_refuse_failure(parser *state);
/* The first of `stops` outside brackets and `?:`, or else what ends the whole expression. */
const token *fitcl_end_of_operand(parser *state, const token *at, const char *stops);
/* What is refused is passed up to one of `stops`, and has no type. */
operand fitcl_parse_or_refuse(parser *state, operand (*parse)(parser *state), const char *stops);
instruction *fitcl_parse_truth_or_refuse(parser *state, operand (*parse)(parser *state),
                                         const char *stops);
/* Stands for a value behind a refusal. */
operand fitcl_unreached_value(parser *state, const c_type *type);
/* Passes the statement or declaration that has just failed. Returns whether the code goes on. */
bool fitcl_pass_failed_item(parser *state);
/* Goes to the end of the block, unless a label lies before that. */
void fitcl_pass_dead_items(parser *state);

/* link.c */
/* Once all files have been read. Stops at a redefinition. */
void fitcl_link_units(parser *state);
/* Then, once every variable has its definition: the initialisers that had to wait for those. */
void fitcl_read_late_values(parser *state);
/* Of what other files can see, the definition that a linker takes. One that is broken may be it. */
symbol *fitcl_find_exported(const parser *state, const char *name);
/* What all files mean by the name, or else the only static of that name. May be broken, or NULL. */
symbol *fitcl_find_definition(parser *state, const char *name);
/* The definition for what a name was `found` to be, which may be NULL; or else that itself. */
const symbol *fitcl_linked_symbol(parser *state, const token *name, symbol *found);
/* For a variable at file scope, or an `extern` one. */
operand fitcl_global_operand(parser *state, const token *name, const symbol *global);
void fitcl_parse_global_initializer(parser *state, symbol *global);

/* first_state.c. The first follows the linking, and the last the whole program. */
void fitcl_start_from_state(parser *state, const program_state *given);
unsigned fitcl_unit_in_state(const symbol *declared);
/* For a static in a function, once it is defined. */
void fitcl_take_first_value(parser *state, symbol *declared);
void fitcl_link_state(parser *state);

/* recovery.c: behind a token or its brackets. Unlike fitcl_behind_brackets, it stops at the end of
 * the file. */
const token *fitcl_behind(const token *at);

/* writers.c: notes them in their objects, once the entry has been read. */
void fitcl_find_unseen_writes(parser *state, const symbol *entry);

/* agreement.c */
typedef struct signature {
    const c_type **types;
    const token **names; /* or NULL, each */
    size_t count;
    bool is_variadic;
    bool is_stated; /* false for `()`, and for parameters that cannot be read */
} signature;
signature fitcl_signature_of(parser *state, const c_type *function);
/* Both may be NULL. Structs of two files are the same if their members are. */
bool fitcl_same_record(record *first, record *second);
bool fitcl_types_agree(parser *state, const c_type *first, const c_type *second);

/* attribute.c */
#define ASSEMBLY_WORDS "asm __asm __asm__"
typedef struct attributes {
    const token *mode;
    size_t alignment;
    bool is_packed, is_weak, is_gnu_inline;
} attributes;
bool fitcl_starts_attribute(const token *at);
const token *fitcl_behind_attributes(parser *state, const token *at);
/* Reads any number of them. Without `into`, it takes only those that change nothing. */
void fitcl_parse_attributes(parser *state, attributes *into);
bool fitcl_parse_alignas(parser *state, attributes *into);
const c_type *fitcl_apply_mode(parser *state, const c_type *type, const attributes *given);
/* The mode and the alignment. */
const c_type *fitcl_apply_attributes(parser *state, const c_type *type, const attributes *given,
                                     bool declares_object);
/* Of `optimize` and `target`: whether they leave all results as they are. */
bool fitcl_are_harmless_options(const token *first, const token *end);
/* What __has_attribute gives in gcc, or NULL if that is not known. */
const char *fitcl_attribute_version(const token *name, bool only_standard);
const token *fitcl_find_constructor(const token *at);

/* tagged.c: each reads from behind its keyword. */
const c_type *fitcl_parse_record(parser *state);
const c_type *fitcl_parse_enumeration(parser *state);

/* specifier.c */
typedef struct specifiers {
    const c_type *type;
    bool is_typedef, is_static, is_extern, is_inline;
    attributes attributes;
} specifiers;
bool fitcl_starts_type(const parser *state, const token *at);
/* With `guesses`, a name that is not known counts as an opaque type. */
specifiers fitcl_parse_specifiers(parser *state, bool guesses);
/* Whether it is one of C's or gcc's own words for a type or its storage. */
bool fitcl_is_type_word(const token *at);
const c_type *fitcl_char_type(parser *state);
/* fit_genome, uint, float4 and their kin; NULL for any other name. */
const c_type *fitcl_opencl_type(workspace *space, const token *name);

/* declarator.c. `*name` stays NULL where there is none. */
const c_type *fitcl_parse_declarator(parser *state, const c_type *base, const token **name,
                                     attributes *into);
const c_type *fitcl_parse_type_name(parser *state);
/* The next parameter, with the comma behind it; NULL behind the closing parenthesis. */
const c_type *fitcl_parse_parameter(parser *state, const token **name);

/* declaration.c */
bool fitcl_starts_declaration(parser *state);
void fitcl_parse_declaration(parser *state);
/* Returns false if none stands here. */
bool fitcl_parse_static_assertion(parser *state);
/* Rejects the use of a global or static variable whose value a constructor may have set. */
void fitcl_check_constructor(parser *state, const token *name, const c_type *type);

/* initializer.c: fills `place`, a new object, and completes the type of an open array. */
void fitcl_parse_initializer(parser *state, operand *place);

/* place.c: objects, and reading and writing them. */
operand fitcl_new_place(parser *state, const c_type *type, const token *name);
void fitcl_size_place(parser *state, operand *place);
/* In bytes, as a uint64. */
instruction *fitcl_bytes_of(parser *state, const c_type *type);
/* Reads a place. An array or a function becomes a pointer; a struct stays where it is. */
operand fitcl_value_of(parser *state, operand given);
/* Converts `value` as an assignment does, and returns it. */
operand fitcl_assign(parser *state, operand place, operand value);
operand fitcl_member_of(parser *state, operand whole, const member *part);
operand fitcl_element_of(parser *state, operand base, operand index);
operand fitcl_pointed_to(parser *state, operand pointer);
operand fitcl_pointer_to(parser *state, operand place);
operand fitcl_moved_pointer(parser *state, operand pointer, instruction *elements);

/* aggregate.c: between places of one type, which may be an array. */
void fitcl_copy_place(parser *state, operand to, operand from);

/* bytes.c */
/* That of an array is its elements'. NULL for a type without a size. */
const byte_layout *fitcl_layout_of(parser *state, const c_type *type);
/* Whether memcpy or one of its kin is being read. */
bool fitcl_moves_bytes(const parser *state);
/* Tells the passes that what `pointer` points to is seen as `target` too. */
void fitcl_note_cast(parser *state, operand pointer, const c_type *target);

/* stored_pointer.c */
/* `access` loads or stores the index of such a pointer. */
void fitcl_note_stored_index(parser *state, instruction *access, const c_type *pointer);
void fitcl_note_pointer_cast(parser *state, operand pointer, const c_type *target);
/* Once the whole program has been read. */
void fitcl_settle_stored_pointers(parser *state);

/* sequence.c */
typedef struct bookmark {
    instruction *last; /* in the list that is being filled, or NULL */
    size_t calls;
} bookmark;
bookmark fitcl_bookmark(const parser *state);
/* The first instruction behind the bookmark, or NULL. */
instruction *fitcl_made_since(const parser *state, bookmark since);
/* `place` was read from `start` to `middle`, then `value`, which is NULL for `+=` and its kin. */
void fitcl_order_assignment(parser *state, bookmark start, bookmark middle, const operand *place,
                            const operand *value);
/* Whether `left` is to be read behind the calls in `right`. */
bool fitcl_is_read_last(const token *sign, const operand *left, const operand *right);

/* identity.c */
bool fitcl_is_same_function(const symbol *first, const symbol *second);
instruction *fitcl_function_address(parser *state, const symbol *function);
/* `bytes` must last as long as the compilation. */
operand fitcl_literal_place(parser *state, const c_type *type, const void *bytes,
                            const token *name);

/* conversion.c */
operand fitcl_number_operand(instruction *value);
operand fitcl_converted(parser *state, operand given, const c_type *type);
instruction *fitcl_as_number(parser *state, operand given, fitcl_type type);
instruction *fitcl_as_truth(parser *state, operand given);
/* Any integer as an int32 that stays outside every object where it was, also in `steps` times it.
 */
instruction *fitcl_as_index(parser *state, instruction *integer, size_t steps);
/* For an operand that does not suit `what`, such as "an index". */
_Noreturn void fitcl_reject_operand(parser *state, operand given, const char *what);

/* operator.c. `sign` is an operator of C without `=`, but for comparisons. */
operand fitcl_apply_unary(parser *state, const token *at, operand given);
operand fitcl_apply_binary(parser *state, const token *at, const char *sign, operand left,
                           operand right);

/* literal.c */
operand fitcl_parse_number(parser *state);
operand fitcl_parse_quoted(parser *state);

/* name.c */
operand fitcl_parse_name(parser *state);
/* Whether the tokens assign to anything, or call a function of the source's. */
bool fitcl_may_have_effects(const parser *state, const token *first, const token *end);

/* expression.c */
#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="
operand fitcl_parse_expression(parser *state);
operand fitcl_parse_assignment(parser *state);
/* An operand of `&&`. */
operand fitcl_parse_conjunct(parser *state);
int64_t fitcl_parse_constant(parser *state, const char *what);
instruction *fitcl_parse_typed_constant(parser *state, const char *what);
/* The type of what `parse` reads. It is evaluated only `if_variable`, for a length in that type. */
const c_type *fitcl_parse_unevaluated(parser *state, operand (*parse)(parser *state),
                                      bool if_variable);
/* For #if. The tokens run to a TOKEN_END. */
bool fitcl_evaluate_condition(workspace *space, const token *tokens, const language *rules,
                              int64_t *value);

/* keyword.c: reads from behind `name`, and returns false if that is none of its own. */
#define BUILTIN_KEYWORDS                                                                           \
    "__builtin_choose_expr __builtin_offsetof __builtin_constant_p __builtin_types_compatible_p"
bool fitcl_parse_keyword(parser *state, const token *name, operand *result);

/* call.c */
typedef struct call_argument {
    struct call_argument *next, *previous;
    const token *first, *end;
    operand value;
} call_argument;
/* Reads from the opening parenthesis on. `callee` is NULL for a name that is not declared. */
operand fitcl_parse_call(parser *state, const token *name, const symbol *callee);
call_argument *fitcl_parse_arguments(parser *state);
operand fitcl_call_function(parser *state, const token *name, const symbol *callee,
                            call_argument *arguments);
/* The innermost call of a variadic function such as `die("...", k)`; or NULL. */
const frame *fitcl_frame_with_format(const parser *state);
/* Enters the function, and leaves the cursor at its first parameter. */
void fitcl_begin_call(parser *state, frame *call, const symbol *function, const token *site);
void fitcl_bind_parameter(parser *state, const token *name, const c_type *type, operand value);
/* Inlines the body, and leaves the function. */
operand fitcl_finish_call(parser *state, bool must_return);

/* indirect.c: reads from the opening parenthesis on. */
operand fitcl_parse_indirect_call(parser *state, operand pointer);

/* unavailable.c. Without the type of its `result`, the call is rejected. */
operand fitcl_refused_call(parser *state, const token *name, const c_type *result,
                           const char *cause);
/* False unless it is a function of C's library that no device has. */
bool fitcl_call_unavailable(parser *state, const token *name, operand *result);
operand fitcl_undefined_call(parser *state, const token *name, const symbol *declared);

/* builtin_call.c and intrinsic.c: false for a name that is not theirs. */
bool fitcl_call_c_builtin(parser *state, const token *name, call_argument *arguments,
                          operand *result);
bool fitcl_call_opencl_builtin(parser *state, const token *name, call_argument *arguments,
                               operand *result);
bool fitcl_call_intrinsic(parser *state, const token *name, call_argument *arguments,
                          operand *result);
/* Rejects any other number of them. */
void fitcl_count_arguments(parser *state, const token *name, const call_argument *arguments,
                           unsigned count);

/* A prototype for one of math.h's that the device has, such as `sin`; or NULL. */
const symbol *fitcl_math_function(parser *state, const token *name);
/* What follows `__builtin_`, or the name itself. */
const char *fitcl_builtin_stem(const char *name);
/* Whether it is a function of C's library that plain C has here. */
bool fitcl_is_library_function(const char *name);

/* print.c */
bool fitcl_call_output(parser *state, const token *name, call_argument *arguments, operand *result);
/* In front of the arguments of fprintf, fputs, perror or fflush, which it leaves unread. */
void fitcl_note_error_output(parser *state, const token *name);
/* vprintf and vfprintf, for the arguments of the variadic function that they stand in. */
void fitcl_note_passed_output(parser *state, bool of_errors);
/* The result of a function that writes, which must not be used. */
operand fitcl_unknown_count(parser *state, const token *name);

/* statement.c */
void fitcl_parse_statement(parser *state);
/* A statement or a declaration. Returns false if it is refused as a whole. */
bool fitcl_parse_block_item(parser *state);
_Noreturn void fitcl_reject_stray_case(parser *state, const token *word);
/* gcc's ({ ... }), from its opening brace to the closing one. */
operand fitcl_parse_valued_block(parser *state);

/* jump.c: each reads from behind its keyword. */
void fitcl_parse_switch(parser *state);
void fitcl_parse_goto(parser *state);
void fitcl_place_label(parser *state, const token *name);
void fitcl_check_labels(parser *state);

#endif
