/* Reads a picture with one function and writes it, mirrored, with another. */
#define MIRROR(name, read, write, as_floats)                                                       \
    kernel void name(global const float *genomes, uint count, read_only image2d_t source,          \
                     write_only image2d_t mirrored, global float *seen)                            \
    {                                                                                              \
        int width = get_image_width(source), height = get_image_height(source);                    \
        int x = get_global_id(0), y = get_global_id(1), individual = y / height;                   \
        if (x >= width || individual >= count)                                                     \
            return;                                                                                \
        int2 from = (int2)(width - 1 - x, (y + (int)genomes[individual]) % height);                \
        write(mirrored, (int2)(x, y), read(source, from));                                         \
        vstore4(as_floats(read(source, from)), y *width + x, seen);                                \
    }

/* The one gene says by how many rows the picture is rolled. */
MIRROR(mirror_floats, read_imagef, write_imagef, convert_float4)
MIRROR(mirror_signed, read_imagei, write_imagei, convert_float4)
MIRROR(mirror_unsigned, read_imageui, write_imageui, convert_float4)
