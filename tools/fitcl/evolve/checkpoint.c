#include "evolve/checkpoint.h"

#include "base/checked.h"
#include "formats/input.h"
#include "formats/output.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#define MAGIC "fitcl checkpoint"

/* Every release reads every version: a change to these structs or to `sections_of` is a new one. */
typedef struct file_header {
    char magic[sizeof MAGIC - 1];
    uint64_t version;
    char problem[32];
    uint64_t fingerprint, genome, gene_type, genes, score_type, columns;
    uint64_t method, size, seed;
    double low, high;
    uint64_t last_generation;
    double seconds, target;
    uint64_t generation, started, progressed;
    standing leader, best;
    uint64_t samples;
    /* Since version 2. */
    uint64_t islands, objectives, constraints, stall;
    uint64_t variables; /* one for each gene, or none */
    uint64_t includes;
} file_header;

/* Since version 2, one for each island. In version 1 the header speaks for the only one. */
typedef struct file_island {
    uint64_t started, progressed, champion;
    standing leader;
    uint32_t front;
    uint32_t measure; /* a front's setback, or else since version 3 the tolerance */
    uint64_t lost, too_good;
} file_island;

_Static_assert(sizeof(file_header) == 296 && sizeof(file_island) == 72 && sizeof(variable) == 88 &&
                   sizeof(evolve_sample) == 24,
               "the format is fixed");

static size_t header_bytes(uint64_t version)
{
    return version == 1 ? offsetof(file_header, islands) : sizeof(file_header);
}

static size_t listed_islands(const file_header *header)
{
    return header->version == 1 ? 0 : (size_t)header->islands;
}

typedef struct section {
    void *bytes;
    size_t size;
} section;

typedef struct sections {
    section items[9];
} sections;

/* What follows the islands. The file ends with the XXH64 of all that comes before. */
static sections sections_of(const evolve_state *state, const file_header *header)
{
    size_t size = evolve_members(state);
    return (sections){{
        {(void *)state->settings.variables, header->variables * sizeof(variable)},
        {(void *)state->includes, state->include_count * sizeof *state->includes},
        {state->lost_genomes, listed_islands(header) * evolve_genome_bytes(state)},
        {state->scores, evolve_has_front(state) ? size * evolve_score_bytes(state) : 0},
        {(void *)state->history, state->samples * sizeof *state->history},
        {state->standings, size * sizeof *state->standings},
        {state->best_score, evolve_score_bytes(state)},
        {state->best_genome, evolve_genome_bytes(state)},
        {state->genomes, fitcl_saturating_multiply(size, evolve_genome_bytes(state))},
    }};
}

static file_header header_of(const evolve_state *state)
{
    file_header header = {
        .version = CHECKPOINT_VERSION,
        .fingerprint = state->fingerprint,
        .genome = state->genome,
        .gene_type = state->gene_type,
        .genes = state->genes,
        .score_type = state->score_type,
        .columns = state->columns,
        .method = state->settings.method,
        .size = state->settings.size,
        .seed = state->settings.seed,
        .low = state->settings.low,
        .high = state->settings.high,
        .last_generation = state->goal.generations,
        .seconds = state->goal.seconds,
        .target = state->goal.target,
        .generation = state->generation,
        .started = state->islands->started,
        .progressed = state->islands->progressed,
        .leader = state->islands->leader,
        .best = state->best,
        .samples = state->samples,
        .islands = state->settings.islands,
        .objectives = state->settings.objectives,
        .constraints = state->settings.constraints,
        .stall = state->goal.stall,
        .variables = state->settings.variables ? state->genes : 0,
        .includes = state->include_count,
    };
    memcpy(header.magic, MAGIC, sizeof header.magic);
    memcpy(header.problem, state->problem, sizeof header.problem);
    return header;
}

static void adopt_header(evolve_state *state, const file_header *header)
{
    *state = (evolve_state){
        .fingerprint = header->fingerprint,
        .genome = (genome_kind)header->genome,
        .gene_type = (fitcl_type)header->gene_type,
        .genes = (size_t)header->genes,
        .score_type = (fitcl_type)header->score_type,
        .columns = (size_t)header->columns,
        .settings = {(evolve_method)header->method, (size_t)header->size, header->seed, header->low,
                     header->high, (size_t)header->islands, (size_t)header->objectives,
                     (size_t)header->constraints, NULL},
        .goal = {header->last_generation, header->seconds, header->target, header->stall},
        .include_count = (size_t)header->includes,
        .generation = header->generation,
        .best = header->best,
        .samples = (size_t)header->samples,
    };
    for (size_t i = 0; i + 1 < sizeof state->problem && header->problem[i]; i++)
        state->problem[i] = isprint((unsigned char)header->problem[i]) ? header->problem[i] : '?';
}

static void put(FILE *stream, XXH64_state_t *hash, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    XXH64_update(hash, bytes, size);
    fwrite(bytes, 1, size, stream);
}

fitcl_status checkpoint_write(const evolve_state *state, const char *path, fitcl_error *error)
{
    output_file file;
    fitcl_status status = output_open(&file, path, error);
    if (status)
        return status;
    file_header header = header_of(state);
    XXH64_state_t hash;
    XXH64_reset(&hash, 0);
    put(file.stream, &hash, &header, header_bytes(header.version));
    for (size_t number = 0; number < listed_islands(&header); number++) {
        const island *each = &state->islands[number];
        uint32_t measure = evolve_has_front(state) ? (uint32_t)each->setback : each->tolerance;
        file_island saved = {each->started, each->progressed, each->champion, each->leader,
                             each->front,   measure,          each->lost,     each->too_good};
        put(file.stream, &hash, &saved, sizeof saved);
    }
    sections body = sections_of(state, &header);
    for (size_t i = 0; i < FITCL_COUNT_OF(body.items); i++)
        put(file.stream, &hash, body.items[i].bytes, body.items[i].size);
    uint64_t checksum = XXH64_digest(&hash);
    fwrite(&checksum, sizeof checksum, 1, file.stream);
    return output_commit(&file, error);
}

fitcl_status checkpoint_damaged(const char *name, const char *symptom, fitcl_error *error)
{
    return fitcl_fail(error, FITCL_ERROR_FILE, "checkpoint %s is damaged: %s", name, symptom);
}

static bool within(uint64_t value, uint64_t least, uint64_t most)
{
    return least <= value && value <= most;
}

static bool is_possible(const file_header *header)
{
    return header->genome <= GENOME_PROGRAM && within(header->gene_type, FITCL_F32, FITCL_BIT) &&
           within(header->genes, 1, EVOLVE_MOST_GENES) &&
           within(header->score_type, FITCL_F32, FITCL_U64) &&
           within(header->columns, 1, EVOLVE_MOST_COLUMNS) &&
           within(header->method, EVOLVE_GENETIC, EVOLVE_DIFFERENTIAL) &&
           within(header->size, EVOLVE_LEAST_SIZE, EVOLVE_MOST_SIZE) &&
           within(header->islands, 1,
                  fitcl_min(EVOLVE_MOST_ISLANDS, EVOLVE_MOST_SIZE / header->size)) &&
           within(header->samples, 1, EVOLVE_HISTORY_CAPACITY) && header->generation < UINT64_MAX &&
           header->seconds > 0 && within(header->objectives, 1, header->columns) &&
           header->constraints <= header->columns - header->objectives &&
           (header->variables == 0 || header->variables == header->genes) &&
           header->includes <= INCLUDES_LIMIT && header->best.born <= header->generation;
}

static fitcl_status parse_header(file_header *header, const char *bytes, size_t size,
                                 const char *name, fitcl_error *error)
{
    uint64_t checksum;
    if (size == 0)
        return checkpoint_damaged(name, "it is empty", error);
    if (memcmp(bytes, MAGIC, fitcl_min(size, sizeof header->magic)) != 0)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s is not a fitcl checkpoint", name);
    if (size < header_bytes(1) + sizeof checksum)
        return checkpoint_damaged(name, "it is cut short", error);
    *header = (file_header){.islands = 1, .objectives = 1};
    memcpy(header, bytes, header_bytes(1));
    memcpy(header, bytes, fitcl_min(header_bytes(header->version), size));
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    if (checksum != XXH64(bytes, size - sizeof checksum, 0))
        return checkpoint_damaged(
            name, "its checksum does not match, so it was changed or cut short", error);
    if (!within(header->version, 1, CHECKPOINT_VERSION))
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "checkpoint %s has format version %llu, but this fitcl reads 1 to %d",
                          name, (unsigned long long)header->version, CHECKPOINT_VERSION);
    return is_possible(header) ? FITCL_OK
                               : checkpoint_damaged(name, "its header cannot be right", error);
}

/* False if one of them is impossible. */
static bool adopt_islands(evolve_state *state, const file_header *header, const char *listed)
{
    bool front = evolve_has_front(state);
    file_island saved = {header->started, header->progressed, 0, header->leader, 0, 0, 0, 0};
    for (size_t number = 0; number < state->settings.islands; number++) {
        if (listed_islands(header))
            memcpy(&saved, listed + number * sizeof saved, sizeof saved);
        if (!within(saved.progressed, saved.started, header->generation) ||
            saved.champion >= header->size || saved.front > header->size)
            return false;
        state->islands[number] = (island){.generation = header->generation,
                                          .started = saved.started,
                                          .progressed = saved.progressed,
                                          .leader = saved.leader,
                                          .best = header->best,
                                          .champion = (uint32_t)saved.champion,
                                          .front = saved.front,
                                          .setback = front ? (int32_t)saved.measure : 0,
                                          .tolerance = front ? 0 : saved.measure,
                                          .lost = saved.lost,
                                          .too_good = saved.too_good};
    }
    return true;
}

static fitcl_status allocate_lists(evolve_state *state, const file_header *header,
                                   fitcl_error *error)
{
    state->own_variables = calloc(header->variables + 1, sizeof *state->own_variables);
    state->own_includes = calloc(header->includes + 1, sizeof *state->own_includes);
    state->settings.variables = header->variables ? state->own_variables : NULL;
    state->includes = state->own_includes;
    state->includes_are_rough = header->version < 3;
    return state->own_variables && state->own_includes
               ? FITCL_OK
               : fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for a checkpoint");
}

fitcl_status checkpoint_parse(evolve_state *state, const void *bytes, size_t size, const char *name,
                              fitcl_error *error)
{
    *state = (evolve_state){0};
    file_header header;
    fitcl_status status = parse_header(&header, bytes, size, name, error);
    if (status)
        return status;
    adopt_header(state, &header);
    sections body = sections_of(state, &header);
    size_t expected = header_bytes(header.version) + listed_islands(&header) * sizeof(file_island) +
                      sizeof(uint64_t);
    for (size_t i = 0; i < FITCL_COUNT_OF(body.items); i++)
        expected = fitcl_saturating_add(expected, body.items[i].size);
    if (size != expected)
        return checkpoint_damaged(name, "its length does not fit its header", error);
    if ((status = evolve_state_allocate(state, error)) ||
        (status = allocate_lists(state, &header, error)))
        return status;

    const char *next = (const char *)bytes + header_bytes(header.version);
    if (!adopt_islands(state, &header, next))
        return checkpoint_damaged(name, "it holds an island that cannot be right", error);
    next += listed_islands(&header) * sizeof(file_island);
    body = sections_of(state, &header);
    for (size_t i = 0; i < FITCL_COUNT_OF(body.items); i++) {
        if (body.items[i].size > 0)
            memcpy(body.items[i].bytes, next, body.items[i].size);
        next += body.items[i].size;
    }
    state->median = evolve_state_median(state);
    return FITCL_OK;
}

fitcl_status checkpoint_read(evolve_state *state, const char *path, fitcl_error *error)
{
    *state = (evolve_state){0};
    input_file file;
    fitcl_status status = input_read(&file, path, error);
    if (!status)
        status = checkpoint_parse(state, file.bytes, file.size, file.name, error);
    input_free(&file);
    return status;
}
