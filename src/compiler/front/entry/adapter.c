/* For a function whose signature is not an entry's: the few lines that would call it. */
#include "base/text.h"
#include "compiler/front/front.h"

static bool is_for_result(const entry_parameter *given)
{
    return given->type->kind == KIND_POINTER && given->type->base->kind == KIND_NUMBER &&
           !given->type->base->is_const;
}

/* The first pointer to reals, or else to any numbers. */
static const entry_parameter *likely_genome(const front_end *self)
{
    const entry_parameter *found = NULL;
    for (const entry_parameter *each = self->parameters; each->type; each++) {
        const c_type *gene = each->type->kind == KIND_POINTER ? each->type->base : &fitcl_void;
        if (fitcl_type_is_real(gene->number))
            return each;
        found = found || gene->kind != KIND_NUMBER ? found : each;
    }
    return found;
}

/* What cannot be guessed keeps its name, for the reader to fill in. */
static void append_call(const front_end *self, const entry_parameter *genome, fitcl_text *text)
{
    bool lacks_score = self->entry->operand.type->base->kind == KIND_VOID, lacks_length = genome;
    size_t genes = 0;
    fitcl_text_printf(text, "%s%.40s(", lacks_score ? "double score; " : "return ",
                      self->entry->name->text);
    for (const entry_parameter *each = self->parameters; each->type; each++) {
        fitcl_text_printf(text, "%s", each == self->parameters ? "" : ", ");
        if (each == genome)
            fitcl_text_printf(text, "x");
        else if (lacks_score && is_for_result(each))
            fitcl_text_printf(text, "&score"), lacks_score = false;
        else if (lacks_length && fitcl_is_integer_type(each->type))
            fitcl_text_printf(text, "n"), lacks_length = false;
        else if (!genome && fitcl_type_is_real(each->type->number))
            fitcl_text_printf(text, "x[%zu]", genes++);
        else
            fitcl_text_printf(text, "%.20s", each->name ? each->name->text : "0");
    }
    fitcl_text_printf(text, ");%s",
                      self->entry->operand.type->base->kind == KIND_VOID ? " return score;" : "");
}

const char *fitcl_adapter_hint(front_end *self)
{
    /* Plain C cannot make a fit_genome. */
    if (self->parameters->type && self->parameters->type->kind == KIND_GENOME)
        return "";
    const entry_parameter *genome = likely_genome(self);
    bool is_named = fitcl_token_is(self->entry->name, "fitness");
    fitcl_text call = {0};
    append_call(self, genome, &call);
    char kept[160] = "";
    if (!call.failed)
        fitcl_copy_string(kept, sizeof kept, call.data);
    fitcl_text_free(&call);
    return fitcl_phrase(
        &self->state,
        ". For any other signature, add an adapter as the entry: `double %s(%s *x, "
        "int n) { %s }`",
        is_named ? "adapter" : "fitness",
        genome ? fitcl_type_kernel_name(fitcl_type_in_memory(genome->type->base->number))
               : "double",
        kept);
}
