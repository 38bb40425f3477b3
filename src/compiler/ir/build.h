/* Making instructions at the program's point of insertion. Values come back simplified. */
#ifndef FITCL_COMPILER_IR_BUILD_H
#define FITCL_COMPILER_IR_BUILD_H

#include "compiler/ir/ir.h"
#include "compiler/ir/state.h"

/* build.c */
void fitcl_insert_before(program *code, instruction *at);
void fitcl_insert_after(program *code, instruction *at);
void fitcl_insert_into(program *code, instruction_list *list);

variable *fitcl_new_variable(program *code, fitcl_type type);
object *fitcl_new_object(program *code, const char *name, object_home home);
/* Another object like it. */
object *fitcl_new_twin(program *code, const object *original);
/* A constant of `bytes`, with zeros behind its image. */
object *fitcl_new_table(program *code, const char *name, const void *image, size_t image_bytes,
                        size_t bytes);
/* Of an object that has its size. */
instruction *fitcl_declare(program *code, object *declared);

/* As it is given, with the lists that a construct needs. */
instruction *fitcl_append(program *code, operation op, fitcl_type type, instruction *first,
                          instruction *second, instruction *third);
instruction *fitcl_compute(program *code, operation op, fitcl_type type, instruction *first,
                           instruction *second, instruction *third);
instruction *fitcl_unary(program *code, operation op, instruction *value);
instruction *fitcl_binary(program *code, operation op, instruction *left, instruction *right);
/* With a constant of the same type on the right. */
instruction *fitcl_with(program *code, operation op, instruction *left, int64_t right);
instruction *fitcl_convert(program *code, instruction *value, fitcl_type type);
instruction *fitcl_select(program *code, instruction *condition, instruction *yes, instruction *no);

instruction *fitcl_get(program *code, variable *read);
instruction *fitcl_set(program *code, variable *written, instruction *value);
/* A variable that starts as `value`. */
variable *fitcl_variable_from(program *code, instruction *value);
instruction *fitcl_load(program *code, object *from, fitcl_type type, instruction *index);
instruction *fitcl_store(program *code, object *to, instruction *index, instruction *value);
instruction *fitcl_guard(program *code, fault_site site, instruction *fails, instruction *index);
/* `cause` must last as long as the compilation. */
instruction *fitcl_append_refusal(program *code, const char *cause);
/* A guard for 0 <= index < site.length * site.steps. */
void fitcl_guard_index(program *code, fault_site site, instruction *index);

/* Opens an IF, a BLOCK or a LOOP, and inserts into its body until fitcl_insert_after. */
instruction *fitcl_open(program *code, operation op, instruction *condition);
instruction *fitcl_exit(program *code, instruction *target);
void fitcl_exit_if(program *code, instruction *condition, instruction *target);
/* Opens a loop, and returns its counter, which goes from 0 to `count` - 1. */
instruction *fitcl_open_count(program *code, size_t count);
instruction *fitcl_open_count_to(program *code, instruction *count);
void fitcl_close_count(program *code, instruction *counter);

/* copy.c. Copies keep their positions until the program is numbered again. */
typedef struct copier {
    program *code;
    link_table copies;          /* the latest of each instruction */
    SIDE_TABLE(object *) twins; /* to which the copies of an object's accesses go */
} copier;
copier fitcl_new_copier(program *code);
/* The latest copy of an instruction or an address, or else the thing itself. Accepts NULL. */
instruction *fitcl_copy_of(const copier *self, instruction *value);
/* The lists of a construct's copy are empty. */
instruction *fitcl_copy_alone(const copier *self, instruction *at);
void fitcl_copy_list(const copier *self, const instruction_list *list);

/* state.c. `addresses` has that of each block; the caller alone knows those of functions. */
void fitcl_declare_state(program *code, const program_state *state);
void fitcl_fill_state(program *code, const program_state *state, const int32_t *addresses,
                      bool counts_bytes);

/* constant.c */
/* Any type; a whole one wraps round. */
instruction *fitcl_integer(program *code, fitcl_type type, int64_t value);
instruction *fitcl_real(program *code, fitcl_type type, double value);
instruction *fitcl_address(program *code, object *of);
/* A constant as it lies in memory. */
instruction *fitcl_from_bytes(program *code, fitcl_type type, const unsigned char *bytes);
void fitcl_to_bytes(const instruction *constant, unsigned char *bytes);
/* Element `index` of the object's first content. */
instruction *fitcl_image_element(program *code, const object *of, fitcl_type type, size_t index);
/* The value of a pure instruction whose operands are constants; NULL if only a device knows it. */
instruction *fitcl_evaluate_constant(program *code, const instruction *at);

/* algebra.c: a simpler value that equals `at`, made in front of the point of insertion; or NULL. */
instruction *fitcl_simpler(program *code, const instruction *at);

static inline instruction *fitcl_int(program *code, int64_t value)
{
    return fitcl_integer(code, FITCL_I32, value);
}

static inline bool fitcl_equals(const instruction *value, int64_t integer)
{
    return fitcl_is_constant(value) && !fitcl_type_is_real(value->type) &&
           value->integer == integer;
}

static inline bool fitcl_same(const instruction *first, const instruction *second)
{
    return first == second ||
           (first && second && fitcl_is_constant(first) && fitcl_is_constant(second) &&
            first->type == second->type && first->integer == second->integer &&
            first->object == second->object);
}

#endif
