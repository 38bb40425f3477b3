#include "formats/tsplib.h"

#include "formats/tsplib_entry.h"

#include <stdlib.h>

bool tsp_is_tour(const input_file *file)
{
    text_scanner scanner = scanner_start(file);
    tsp_entry entry;
    while (!tsp_data_follows(&scanner) && tsp_next_entry(&scanner, &entry))
        if (entry.is_section || (span_is(entry.keyword, "TYPE") && span_is(entry.value, "TOUR")))
            return true;
    return false;
}

static fitcl_status set_cities(const text_scanner *scanner, tsp_tours *tours, size_t cities,
                               fitcl_error *error)
{
    if (tours->cities && tours->cities != cities)
        return scanner_fail(scanner, error, "tour %zu has %zu cities, where %zu are expected",
                            tours->count + 1, cities, tours->cities);
    tours->cities = cities;
    return FITCL_OK;
}

/* A tour ends at -1 or with the section. An empty one is the -1 that may close the section. */
static fitcl_status read_tour(text_scanner *scanner, tsp_tours *tours, fitcl_error *error)
{
    uint32_t *order = tours->order + tours->count * tours->cities;
    size_t length = 0;
    while (tsp_data_follows(scanner)) {
        int64_t city;
        if (scanner_integer(scanner, "a city's number", -1, TSP_MOST_CITIES, &city, error))
            return FITCL_ERROR_FILE;
        if (city < 0)
            break;
        order[length++] = (uint32_t)city;
    }
    if (length == 0)
        return FITCL_OK;
    bool returns_to_start = length > 1 && order[length - 1] == order[0];
    if (returns_to_start && length != tours->cities)
        length--;
    fitcl_status status = set_cities(scanner, tours, length, error);
    if (!status)
        status = scanner_check_permutation(scanner, "the tour", order, length, error);
    tours->count++;
    return status;
}

static fitcl_status read_entry(text_scanner *scanner, const tsp_entry *entry, tsp_tours *tours,
                               fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    if (span_is(entry->keyword, "TOUR_SECTION")) {
        while (!status && tsp_data_follows(scanner))
            status = read_tour(scanner, tours, error);
    } else if (span_is(entry->keyword, "DIMENSION")) {
        int64_t cities;
        status = scanner_span_integer(scanner, entry->value, "DIMENSION", 1, TSP_MOST_CITIES,
                                      &cities, error);
        if (!status)
            status = set_cities(scanner, tours, (size_t)cities, error);
    } else if (!span_is(entry->keyword, "EOF") && !span_is(entry->keyword, "TYPE")) {
        /* Reading goes on after EOF, so that tour files can be joined into a population. */
        status = tsp_skip_entry(scanner, entry, error);
    }
    return status;
}

fitcl_status tsp_tours_parse(const input_file *file, tsp_tours *tours, fitcl_error *error)
{
    /* Each number takes a digit and a blank at least. */
    *tours = (tsp_tours){.order = malloc((file->size / 2 + 1) * sizeof *tours->order)};
    if (!tours->order)
        return input_fail_memory(file->name, error);
    text_scanner scanner = scanner_start(file);
    fitcl_status status = FITCL_OK;
    tsp_entry entry;
    while (!status && tsp_next_entry(&scanner, &entry))
        status = read_entry(&scanner, &entry, tours, error);
    if (!status && tours->count == 0)
        status = input_fail(error, "%s: has no TOUR_SECTION with a tour in it", file->name);
    if (status)
        tsp_tours_free(tours);
    return status;
}

void tsp_tours_free(tsp_tours *tours)
{
    free(tours->order);
    *tours = (tsp_tours){0};
}
