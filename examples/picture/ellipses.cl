/* One work-item per pixel. The canvas holds each individual's picture below the last one's. */
kernel void paint(global const float *genomes, uint count, write_only image2d_t canvas)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= WIDTH || pixel.y >= count * HEIGHT)
        return;
    float2 place = (float2)((pixel.x + 0.5f) / WIDTH, (pixel.y % HEIGHT + 0.5f) / HEIGHT);
    float4 colour = 0.5f;
    for (int i = 0; i < FIT_GENES / 8; i++) {
        float8 shape = vload8(i, genomes + pixel.y / HEIGHT * FIT_GENES); /* centre, radii, RGBA */
        float2 offset = (place - shape.s01) / (shape.s23 * shape.s23 + 0.01f);
        float inside = 1 - offset.x * offset.x - offset.y * offset.y;
        if (inside > 0)
            colour += (shape.hi - colour) * (shape.s7 * min(8 * inside, 1.0f));
    }
    /* A device may round to a step of 1/255 either way, and the background lies between two. */
    write_imagef(canvas, pixel, (float4)(rint(255 * colour.xyz) / 255, 1));
}

/* One group per individual: the mean squared difference of a channel, in steps of 1/255. */
kernel void compare(read_only image2d_t canvas, read_only image2d_t target, local uint *sums,
                    global float *errors)
{
    int item = get_local_id(0), individual = get_group_id(0);
    uint sum = 0;
    for (int i = item; i < WIDTH * HEIGHT; i += get_local_size(0)) {
        int2 pixel = (int2)(i % WIDTH, i / WIDTH);
        float4 painted = read_imagef(canvas, pixel + (int2)(0, individual * HEIGHT));
        int4 miss = convert_int4(255 * painted + 0.5f) - convert_int4(read_imageui(target, pixel));
        sum += miss.x * miss.x + miss.y * miss.y + miss.z * miss.z;
    }
    sums[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item > 0)
        return;
    for (int other = 1; other < get_local_size(0); other++)
        sum += sums[other];
    errors[individual] = sum / (3.0f * WIDTH * HEIGHT);
}
