#include "image.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIXELS = 1 << 26 };

void image_generate(image *picture)
{
    picture->width = LONGEST_SIDE;
    picture->height = LONGEST_SIDE * 2 / 3;
    for (unsigned i = 0; i < picture->width * picture->height; i++) {
        unsigned row = i / picture->width;
        double x = (double)(i % picture->width) / picture->width, y = (double)row / picture->height;
        const uint8_t sky[] = {(uint8_t)(70 + 180 * y), 150, (uint8_t)(240 - 120 * y), 255};
        const uint8_t sun[] = {255, 225, 80, 255};
        const uint8_t near_hill[] = {30, 100, 45, 255}, far_hill[] = {90, 80, 130, 255};
        const uint8_t *colour = y > 0.8 - 0.12 * sin(5 * x)              ? near_hill
                                : y > 0.62 + 0.12 * sin(6 * x)           ? far_hill
                                : hypot(1.5 * (x - 0.3), y - 0.3) < 0.17 ? sun
                                                                         : sky;
        memcpy(picture->pixels[i], colour, sizeof sky);
    }
}

/* Each pixel is the mean of a square of the original's RGB pixels. */
static void shrink(image *picture, const uint8_t *original, size_t width, size_t height)
{
    size_t factor = ((width > height ? width : height) + LONGEST_SIDE - 1) / LONGEST_SIDE;
    picture->width = (unsigned)((width + factor - 1) / factor);
    picture->height = (unsigned)((height + factor - 1) / factor);
    for (size_t i = 0; i < picture->width * picture->height; i++) {
        size_t left = i % picture->width * factor, top = i / picture->width * factor;
        for (size_t channel = 0; channel < 3; channel++) {
            size_t sum = 0, count = 0;
            for (size_t y = top; y < top + factor && y < height; y++)
                for (size_t x = left; x < left + factor && x < width; x++, count++)
                    sum += original[(y * width + x) * 3 + channel];
            picture->pixels[i][channel] = (uint8_t)(count ? sum / count : 0);
        }
        picture->pixels[i][3] = 255;
    }
}

bool image_read(image *picture, const char *path)
{
    const png_color white = {255, 255, 255};
    png_image file = {.version = PNG_IMAGE_VERSION};
    const char *failure = file.message;
    uint8_t *original = NULL;
    if (png_image_begin_read_from_file(&file, path)) {
        size_t pixels = (size_t)file.width * file.height;
        file.format = PNG_FORMAT_RGB;
        file.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
        original = pixels <= MOST_PIXELS ? calloc(pixels, 3) : NULL;
        if (!original)
            failure = "the picture is too large";
        else if (png_image_finish_read(&file, &white, original, 0, NULL))
            failure = NULL;
    }
    if (failure)
        fprintf(stderr, "cannot read %s: %s\n", path, failure);
    else
        shrink(picture, original, file.width, file.height);
    png_image_free(&file);
    free(original);
    return !failure;
}

bool image_write(const image *picture, const char *path)
{
    png_image file = {.version = PNG_IMAGE_VERSION,
                      .width = picture->width,
                      .height = picture->height,
                      .format = PNG_FORMAT_RGBA};
    bool written = png_image_write_to_file(&file, path, 0, picture->pixels, 0, NULL);
    if (!written)
        fprintf(stderr, "cannot write %s: %s\n", path, file.message);
    return written;
}
