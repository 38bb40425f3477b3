#include "compiler/ir/side_table.h"

side_table *fitcl_new_side_table(workspace *space)
{
    side_table *made = fitcl_borrow(space, 1, sizeof *made);
    made->space = space;
    return made;
}

void fitcl_add_page(side_table *table, size_t page, size_t note_bytes)
{
    if (page >= table->page_count) {
        char **pages = fitcl_borrow(table->space, 2 * page + 8, sizeof *pages);
        for (size_t i = 0; i < table->page_count; i++)
            pages[i] = table->pages[i];
        table->pages = pages;
        table->page_count = 2 * page + 8;
    }
    table->pages[page] = fitcl_borrow(table->space, PAGE_NOTES, note_bytes);
}
