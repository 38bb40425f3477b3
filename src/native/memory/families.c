#include "native/memory/families.h"

typedef struct family_way {
    struct family_way *next;
    uint64_t offset;
    uint32_t family;
} family_way;

static family *family_at(const family_table *self, uint32_t number)
{
    return &ITEMS_OF(family, self->items)[number];
}

uint32_t fitcl_new_family(family_table *self, uint32_t parent, const char *name,
                          const native_type *type)
{
    const family made = {name, type, parent, (uint32_t)COUNT_IN(family, self->items), NULL};
    APPEND_TO(self->items, made);
    return self->items.failed ? parent : made.leader;
}

static const family_way *find_way(const family_table *self, uint32_t parent, uint64_t offset,
                                  const native_type *type)
{
    const family_way *way = family_at(self, parent)->ways;
    while (way && !(way->offset == offset &&
                    fitcl_is_same_native_type(family_at(self, way->family)->type, type)))
        way = way->next;
    return way;
}

static void add_way(family_table *self, uint32_t parent, uint64_t offset, uint32_t target)
{
    const family_way way = {family_at(self, parent)->ways, offset, target};
    family_at(self, parent)->ways = fitcl_arena_copy(&self->arena, &way, sizeof way);
}

uint32_t fitcl_family_behind(family_table *self, uint32_t parent, slot from,
                             const native_type *type)
{
    const family_way *known = find_way(self, parent, from.offset, type);
    if (known)
        return known->family;
    /* The ancestor at the top is a variable, which stays alone. */
    uint32_t found = parent;
    while (family_at(self, found)->parent &&
           !fitcl_is_same_native_type(family_at(self, found)->type, type))
        found = family_at(self, found)->parent;
    if (!family_at(self, found)->parent)
        found = fitcl_new_family(self, parent,
                                 from.name ? from.name : family_at(self, parent)->name, type);
    add_way(self, parent, from.offset, found);
    return found;
}

static uint32_t leader_of(const family_table *self, uint32_t number)
{
    for (family *each; (each = family_at(self, number))->leader != number;)
        number = each->leader = family_at(self, each->leader)->leader;
    return number;
}

/* Returns whether they were apart. */
static bool merge(family_table *self, uint32_t kept, uint32_t joining)
{
    kept = leader_of(self, kept);
    joining = leader_of(self, joining);
    family_at(self, joining)->leader = kept;
    return kept != joining;
}

void fitcl_meet_family(family_table *self, uint32_t parent, slot from, const native_type *type,
                       uint32_t met)
{
    if (!fitcl_is_same_native_type(family_at(self, met)->type, type))
        return;
    const family_way *known = find_way(self, parent, from.offset, type);
    if (known)
        merge(self, known->family, met);
    else
        add_way(self, parent, from.offset, met);
}

void fitcl_settle_families(family_table *self)
{
    const uint32_t count = (uint32_t)COUNT_IN(family, self->items);
    for (bool has_merged = true; has_merged && !self->arena.failed;) {
        has_merged = false;
        for (uint32_t number = 0; number < count; number++) {
            const uint32_t leader = family_at(self, number)->leader = leader_of(self, number);
            for (const family_way *way = family_at(self, number)->ways; way && leader != number;
                 way = way->next) {
                const family_way *twin =
                    find_way(self, leader, way->offset, family_at(self, way->family)->type);
                if (twin)
                    has_merged |= merge(self, twin->family, way->family);
                else
                    add_way(self, leader, way->offset, way->family);
            }
        }
    }
}
