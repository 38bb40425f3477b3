/* Small RGBA pictures, and their PNG files. Failures are reported on standard error. */
#ifndef PICTURE_IMAGE_H
#define PICTURE_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

/* At this size the kernel's sum of squares fits in 32 bits. */
enum { LONGEST_SIDE = 96 };

typedef struct image {
    unsigned width, height;
    uint8_t pixels[LONGEST_SIDE * LONGEST_SIDE][4];
} image;

/* A sun over two hills. */
void image_generate(image *picture);
/* Shrinks a larger picture to fit. What is transparent becomes white. */
bool image_read(image *picture, const char *path);
bool image_write(const image *picture, const char *path);

#endif
