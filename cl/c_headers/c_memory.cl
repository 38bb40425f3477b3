/*
 * memset and its kin, behind c_library.cl. They move whole elements of the type that they are
 * pointed to, and src/compiler/memory/views.c sees to it that this comes to the same as bytes.
 */
void *memset(__auto_type to, int value, size_t bytes)
{
    union {
        __typeof__(*to) whole;
        unsigned char bytes[sizeof *to];
    } pattern = {0};
    if (value)
        for (int i = 0; i < sizeof *to; i++)
            pattern.bytes[i] = value;
    for (size_t i = 0; i < bytes / sizeof *to; i++)
        to[i] = pattern.whole;
    if (bytes % sizeof *to)
        for (size_t i = bytes - bytes % sizeof *to; i < bytes; i++)
            ((unsigned char *)to)[i] = value;
    return to;
}

/* The elements that can be moved whole; the rest goes byte by byte. */
#define FIT_ALIKE (_Alignof(__typeof__(*to)) == _Alignof(__typeof__(*from)))
#define FIT_MOVE(T, i) ((T *)to)[i] = ((T *)from)[i]

void *memcpy(__auto_type to, __auto_type from, size_t bytes)
{
    size_t whole = FIT_ALIKE ? bytes / sizeof *to : 0;
    /* One number is often copied for its bits, and can then stay in a register. */
    if (whole == 1)
        FIT_MOVE(__typeof__(*to), 0);
    else if (FIT_ALIKE)
        for (size_t i = 0; i < whole; i++)
            FIT_MOVE(__typeof__(*to), i);
    if (!FIT_ALIKE || bytes % sizeof *to)
        for (size_t i = whole * sizeof *to; i < bytes; i++)
            FIT_MOVE(unsigned char, i);
    return to;
}

void *memmove(__auto_type to, __auto_type from, size_t bytes)
{
    if ((char *)to <= (char *)from)
        return memcpy(to, from, bytes);
    size_t whole = FIT_ALIKE ? bytes / sizeof *to : 0;
    if (!FIT_ALIKE || bytes % sizeof *to)
        for (size_t i = bytes; i > whole * sizeof *to; i--)
            FIT_MOVE(unsigned char, i - 1);
    if (FIT_ALIKE)
        for (size_t i = whole; i > 0; i--)
            FIT_MOVE(__typeof__(*to), i - 1);
    return to;
}

int memcmp(const unsigned char *first, const unsigned char *second, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if (first[i] != second[i])
            return first[i] - second[i];
    return 0;
}
