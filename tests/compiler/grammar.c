#include "grammar.h"

#include "writing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static binding *find_binding(writer *self, const char *symbol)
{
    for (size_t i = 0; i < self->binding_count; i++)
        if (!strcmp(self->bindings[i].symbol, symbol))
            return &self->bindings[i];
    return NULL;
}

void bind_symbol(writer *self, const char *symbol, const char *text)
{
    binding *found = find_binding(self, symbol);
    if ((!found && self->binding_count == MOST_BINDINGS) || strlen(text) >= sizeof found->text)
        abort();
    found = found ? found : &self->bindings[self->binding_count++];
    found->symbol = symbol;
    fitcl_copy_string(found->text, sizeof found->text, text);
}

void bind_number(writer *self, const char *symbol, size_t number)
{
    char text[24];
    snprintf(text, sizeof text, "%zu", number);
    bind_symbol(self, symbol, text);
}

static const char *any_production(writer *self, const char *symbol)
{
    const char *chosen = NULL;
    unsigned weight = 0;
    for (const production *each = self->grammar; each->symbol; each++) {
        if (strcmp(each->symbol, symbol) != 0)
            continue;
        weight += each->weight;
        if (below(self, weight) < each->weight)
            chosen = each->text;
    }
    if (!chosen) {
        fprintf(stderr, "the grammar lacks $%s\n", symbol);
        abort();
    }
    return chosen;
}

void settle(writer *self, const char *symbol)
{
    bind_symbol(self, symbol, any_production(self, symbol));
}

void expand(writer *self, const char *text)
{
    for (const char *mark; (mark = strchr(text, '$'));) {
        char symbol[32];
        int length = (int)strspn(mark + 1, "abcdefghijklmnopqrstuvwxyz_");
        snprintf(symbol, sizeof symbol, "%.*s", length, mark + 1);
        SAY("%.*s", (int)(mark - text), text);
        const binding *bound = find_binding(self, symbol);
        expand(self, bound ? bound->text : any_production(self, symbol));
        text = mark + 1 + length;
    }
    SAY("%s", text);
}
