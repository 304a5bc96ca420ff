/* The window, the picture in it, and boxes of text over that. */
#ifndef NACRE_CLI_PLAY_SCREEN_H
#define NACRE_CLI_PLAY_SCREEN_H

#include "../values.h"

#include <SDL.h>
#include <SDL_ttf.h>

typedef enum caption_place { CAPTION_PANEL, CAPTION_MESSAGE, CAPTION_COUNT } caption_place;

typedef struct caption {
    char text[4096]; /* empty: not shown */
    int marked_line; /* counted from 1; 0 for none */
    bool is_error;
} caption;

typedef struct screen {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *picture;
    picture_size shape; /* that the picture keeps; zero to fill the window */

    TTF_Font *font;
    int font_pixels;
    caption captions[CAPTION_COUNT];
    SDL_Texture *lettering[CAPTION_COUNT]; /* NULL until it is needed */
} screen;

/* The caller zeroes the screen first, and calls screen_close() whatever the result. */
bool screen_connect(nacre_error *error);
bool screen_open(screen *view, picture_size size, nacre_error *error);
void screen_close(screen *view);

/* The same shape, made small enough for a window on this display. */
picture_size screen_bound(picture_size size);

/* Where the picture lies, in real pixels. */
SDL_Rect screen_viewport(const screen *view);

/* Real pixels to one of the window's units, in which the pointer moves: 2 on a typical HiDPI display. */
double screen_density(const screen *view);

/* How many lines of text a caption can hold. */
int screen_line_count(const screen *view);

/* The image is opaque RGBA8. It and the captions show from the next screen_present() on. */
bool screen_set_picture(screen *view, const nacre_image *image, nacre_error *error);

/* Whether that changed anything. */
bool screen_set_caption(screen *view, caption_place place, const caption *wanted);
void screen_present(screen *view);

/* After the window's size or display has changed. */
void screen_adapt(screen *view);

#endif
