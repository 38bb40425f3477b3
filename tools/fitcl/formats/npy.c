#include "formats/npy.h"

#include "base/checked.h"
#include "formats/number.h"
#include "formats/output.h"

#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof MAGIC - 1, HEADER_ALIGNMENT = 64 };
static const char NATIVE_ORDER = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

static const char KINDS[] = {
    [FITCL_F32] = 'f', [FITCL_F64] = 'f', [FITCL_I8] = 'i',  [FITCL_U8] = 'u',  [FITCL_I16] = 'i',
    [FITCL_U16] = 'u', [FITCL_I32] = 'i', [FITCL_U32] = 'u', [FITCL_I64] = 'i', [FITCL_U64] = 'u',
};

typedef struct npy_layout {
    size_t data_offset;
    bool fortran_order;
    bool swapped;
} npy_layout;

/* The header is a Python dictionary. Each of these takes one piece of it off `rest`. */

static bool take(text_span *rest, const char *word)
{
    *rest = span_trim(*rest);
    if (!span_starts_with(*rest, word))
        return false;
    *rest = (text_span){rest->start + strlen(word), rest->length - strlen(word)};
    return true;
}

static bool take_string(text_span *rest, text_span *string)
{
    if (!take(rest, "'") && !take(rest, "\""))
        return false;
    *string = span_field(rest, rest->start[-1]);
    return true;
}

static bool take_size(text_span *rest, size_t *size)
{
    *rest = span_trim(*rest);
    text_span digits = {rest->start, 0};
    while (digits.length < rest->length && is_digit(digits.start[digits.length]))
        digits.length++;
    *rest = (text_span){rest->start + digits.length, rest->length - digits.length};
    uint64_t value;
    if (!number_parse_unsigned(digits, &value) || value > SIZE_MAX / 4)
        return false;
    *size = (size_t)value;
    return true;
}

static bool take_shape(text_span *rest, npy_array *self)
{
    if (!take(rest, "("))
        return false;
    for (self->rank = 0; !take(rest, ")"); self->rank++) {
        if (self->rank == NPY_RANK_LIMIT || !take_size(rest, &self->shape[self->rank]))
            return false;
        take(rest, "L"); /* Python 2 */
        take(rest, ",");
    }
    return true;
}

static bool is_valid_width(char kind, size_t bytes)
{
    size_t least = kind == 'f' ? 2 : kind == 'c' ? 8 : 1;
    size_t most = kind == 'b' ? 1 : kind == 'i' || kind == 'u' ? 8 : 16;
    bool fits = bytes >= least && bytes <= most && !(bytes & (bytes - 1));
    return kind && (strchr("SUV", kind) ? bytes > 0 : strchr("biufc", kind) && fits);
}

static bool parse_type(text_span text, npy_array *self, npy_layout *layout)
{
    if (text.length && strchr("<>|=", text.start[0])) {
        layout->swapped = text.start[0] == (NATIVE_ORDER == '<' ? '>' : '<');
        text = (text_span){text.start + 1, text.length - 1};
    }
    if (!text.length)
        return false;
    self->kind = text.start[0];
    text = (text_span){text.start + 1, text.length - 1};
    if (!take_size(&text, &self->item_bytes) || text.length)
        return false;
    self->item_bytes *= self->kind == 'U' ? 4 : 1;
    return is_valid_width(self->kind, self->item_bytes);
}

static fitcl_status parse_dictionary(npy_array *self, text_span rest, npy_layout *layout,
                                     const char *name, fitcl_error *error)
{
    text_span key, type = {0};
    bool has_shape = false, has_order = false, valid = take(&rest, "{");
    while (valid && !take(&rest, "}")) {
        valid = take_string(&rest, &key) && take(&rest, ":");
        if (valid && span_is(key, "descr")) {
            if (take(&rest, "["))
                return input_fail(error, "%s holds records with named fields: save a plain array",
                                  name);
            valid = take_string(&rest, &type);
        } else if (valid && span_is(key, "fortran_order")) {
            layout->fortran_order = take(&rest, "True");
            valid = has_order = layout->fortran_order || take(&rest, "False");
        } else {
            valid = has_shape = valid && span_is(key, "shape") && take_shape(&rest, self);
        }
        take(&rest, ",");
    }
    if (!valid || !has_shape || !has_order || !type.start)
        return input_fail(error, "%s has a damaged .npy header", name);
    if (!parse_type(type, self, layout))
        return input_fail(error, "%s holds elements of type '%s'%s: save an array of numbers", name,
                          span_show(type).text,
                          span_is(type, "|O") ? ", which are pickled Python objects" : "");
    return FITCL_OK;
}

static fitcl_status parse_header(npy_array *self, const input_file *file, npy_layout *layout,
                                 fitcl_error *error)
{
    if (!npy_detect(file))
        return input_fail(error, "%s is not an .npy file%s", file->name,
                          strncmp(file->bytes, "PK", 2) ? "" : " but a zip archive, such as .npz");
    const uint8_t *bytes = (const uint8_t *)file->bytes;
    unsigned version = bytes[MAGIC_BYTES];
    size_t start = MAGIC_BYTES + 2 + (version == 1 ? 2 : 4), length = 0;
    for (size_t at = start; at-- > MAGIC_BYTES + 2;)
        length = length << 8 | bytes[at]; /* at worst from the padding */
    if (file->size > MAGIC_BYTES && (version < 1 || version > 3))
        return input_fail(error, "%s has .npy version %u; 1 to 3 are known", file->name, version);
    layout->data_offset = fitcl_saturating_add(start, length);
    if (layout->data_offset > file->size)
        return input_fail(error, "%s is cut short in its header", file->name);
    return parse_dictionary(self, (text_span){file->bytes + start, length}, layout, file->name,
                            error);
}

static void swap_bytes(const npy_array *self)
{
    size_t unit = self->kind == 'c'                        ? self->item_bytes / 2
                  : self->kind == 'U'                      ? 4
                  : self->kind == 'S' || self->kind == 'V' ? 1
                                                           : self->item_bytes;
    char *end = (char *)self->values + self->count * self->item_bytes;
    for (char *word = self->values; unit > 1 && word < end; word += unit) {
        for (char *low = word, *high = word + unit - 1; low < high; low++, high--) {
            char kept = *low;
            *low = *high;
            *high = kept;
        }
    }
}

/* Fills self->values from `source`, in which the first index runs fastest. */
static void copy_from_fortran_order(const npy_array *self, const char *source)
{
    size_t shape[NPY_RANK_LIMIT], strides[NPY_RANK_LIMIT], index[NPY_RANK_LIMIT] = {0};
    size_t rank = 0, stride = self->item_bytes;
    for (size_t axis = 0; axis < self->rank; stride *= self->shape[axis++]) {
        shape[rank] = self->shape[axis];
        strides[rank] = stride;
        rank += shape[rank] > 1;
    }
    size_t offset = 0;
    for (size_t element = 0; element < self->count; element++) {
        memcpy((char *)self->values + element * self->item_bytes, source + offset,
               self->item_bytes);
        for (size_t axis = rank; axis--; index[axis] = 0) {
            offset += strides[axis];
            if (++index[axis] < shape[axis])
                break;
            offset -= strides[axis] * shape[axis];
        }
    }
}

bool npy_detect(const input_file *file)
{
    return file->size >= MAGIC_BYTES && memcmp(file->bytes, MAGIC, MAGIC_BYTES) == 0;
}

fitcl_status npy_parse(npy_array *self, input_file *file, fitcl_error *error)
{
    *self = (npy_array){.count = 1};
    npy_layout layout = {0};
    fitcl_status status = parse_header(self, file, &layout, error);
    if (status)
        return status;
    for (size_t axis = 0; axis < self->rank; axis++)
        self->count = fitcl_saturating_multiply(self->count, self->shape[axis]);
    size_t bytes = fitcl_saturating_multiply(self->count, self->item_bytes);
    size_t present = file->size - layout.data_offset;
    if (bytes != present)
        return input_fail(error, "%s %s: its header promises %s%zu bytes of values, and it has %zu",
                          file->name, bytes > present ? "is cut short" : "has more than one array",
                          bytes == SIZE_MAX ? "over " : "", bytes, present);

    if (layout.fortran_order && self->rank > 1 && bytes) {
        self->values = malloc(bytes);
        if (!self->values)
            return input_fail_memory(file->name, error);
        copy_from_fortran_order(self, file->bytes + layout.data_offset);
    } else {
        self->values = memmove(file->bytes, file->bytes + layout.data_offset, bytes);
        file->bytes = NULL;
    }
    input_free(file);
    if (layout.swapped)
        swap_bytes(self);
    return FITCL_OK;
}

fitcl_status npy_read(npy_array *self, const char *path, fitcl_error *error)
{
    *self = (npy_array){0};
    input_file file;
    fitcl_status status = input_read(&file, path, error);
    if (!status)
        status = npy_parse(self, &file, error);
    input_free(&file);
    return status;
}

void npy_free(npy_array *self)
{
    free(self->values);
    *self = (npy_array){0};
}

fitcl_type npy_type(const npy_array *self)
{
    for (fitcl_type type = FITCL_F32; type < FITCL_COUNT_OF(KINDS); type++)
        if (KINDS[type] == self->kind && fitcl_type_bytes(type, 1) == self->item_bytes)
            return type;
    return self->kind == 'b' ? FITCL_U8 : FITCL_TYPE_DEFAULT;
}

npy_array npy_vector(fitcl_type type, const void *values, size_t count)
{
    return (npy_array){KINDS[type], fitcl_type_bytes(type, 1), 1, {count}, count, (void *)values};
}

npy_array npy_matrix(fitcl_type type, const void *values, size_t rows, size_t columns)
{
    return (npy_array){KINDS[type],   fitcl_type_bytes(type, 1), 2, {rows, columns}, rows * columns,
                       (void *)values};
}

void npy_print(FILE *stream, const npy_array *self)
{
    enum { PREFIX_BYTES = MAGIC_BYTES + 4 };
    char header[192 + NPY_RANK_LIMIT * 24];
    bool ordered = self->item_bytes > 1 && self->kind != 'S' && self->kind != 'V';
    int length = sprintf(header, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                         ordered ? NATIVE_ORDER : '|', self->kind,
                         self->item_bytes / (self->kind == 'U' ? 4 : 1));
    for (size_t axis = 0; axis < self->rank; axis++)
        length += sprintf(header + length, "%s%zu", axis ? ", " : "", self->shape[axis]);
    length += sprintf(header + length, "%s), }", self->rank == 1 ? "," : "");
    int padded =
        (int)fitcl_round_up((size_t)length + PREFIX_BYTES + 1, HEADER_ALIGNMENT) - PREFIX_BYTES;
    fprintf(stream, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, padded & 255, padded >> 8, padded - 1, header);
    if (self->count)
        fwrite(self->values, self->item_bytes, self->count, stream);
}

fitcl_status npy_write(const char *path, const npy_array *self, fitcl_error *error)
{
    output_file file;
    fitcl_status status = output_open(&file, path, error);
    if (status)
        return status;
    npy_print(file.stream, self);
    return output_commit(&file, error);
}

bool npy_is_name(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && span_is(span_of(suffix), ".npy");
}
