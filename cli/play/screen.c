#include "screen.h"

#include <fontconfig/fontconfig.h>
#include <unistd.h>

enum { FONT_UNITS = 14 };

static bool fail_sdl(nacre_error *error) {
    return fail(error, NACRE_ERROR_SYSTEM, "cannot open a window: %s", SDL_GetError());
}

bool screen_connect(nacre_error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    /* Without a display, SDL would go on to a driver that shows nothing. */
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY") && !getenv("SDL_VIDEODRIVER"))
        return fail(error, NACRE_ERROR_UNSUPPORTED, "there is no display to play on; `nacre render` needs none");
    SDL_SetHint(SDL_HINT_VIDEODRIVER, getenv("WAYLAND_DISPLAY") ? "wayland,x11" : "x11");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || TTF_Init() != 0)
        return fail_sdl(error);
    SDL_StopTextInput();
    return true;
}

picture_size screen_bound(picture_size size) {
    SDL_Rect room;
    if (SDL_GetDisplayUsableBounds(0, &room) != 0)
        return size;
    double scale = fmin(1, 0.9 * fmin((double)room.w / size.width, (double)room.h / size.height));
    return (picture_size){(int)fmax(1, round(size.width * scale)), (int)fmax(1, round(size.height * scale))};
}

static TTF_Font *open_font(int pixels) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)"monospace");
    if (!wanted)
        return NULL;
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(NULL, wanted, &result);
    FcChar8 *file = NULL;
    TTF_Font *font = NULL;
    if (found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch)
        font = TTF_OpenFont((const char *)file, pixels);
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    FcFini();
    return font;
}

static void forget_lettering(screen *view, caption_place place) {
    if (view->lettering[place])
        SDL_DestroyTexture(view->lettering[place]);
    view->lettering[place] = NULL;
}

void screen_adapt(screen *view) {
    for (caption_place place = 0; place < CAPTION_COUNT; place++)
        forget_lettering(view, place);
    int pixels = (int)lrint(FONT_UNITS * screen_density(view));
    if (pixels == view->font_pixels)
        return;
    TTF_CloseFont(view->font);
    view->font = open_font(pixels);
    view->font_pixels = pixels;
}

/* With no graphics device, OpenGL is a software driver that would take the cores from the shader. */
static Uint32 choose_renderer(void) {
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0 || access("/dev/dri", F_OK) == 0 ||
        access("/dev/nvidiactl", F_OK) == 0)
        return SDL_RENDERER_PRESENTVSYNC;
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return SDL_RENDERER_SOFTWARE;
}

bool screen_open(screen *view, picture_size size, nacre_error *error) {
    Uint32 kind = choose_renderer();
    view->window = SDL_CreateWindow("Nacre", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width, size.height,
                                    SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!view->window || !(view->renderer = SDL_CreateRenderer(view->window, -1, kind)))
        return fail_sdl(error);
    screen_adapt(view);
    return true;
}

/* The window goes with the process. SDL wakes itself through a second X connection, and if the window is destroyed
 * while such a message is on its way, Xlib exits with an error. */
void screen_close(screen *view) {
    if (view->renderer)
        SDL_DestroyRenderer(view->renderer);
    TTF_CloseFont(view->font);
    TTF_Quit();
}

static picture_size window_pixels(const screen *view) {
    picture_size size = {1, 1};
    SDL_GetRendererOutputSize(view->renderer, &size.width, &size.height);
    return size;
}

SDL_Rect screen_viewport(const screen *view) {
    picture_size whole = window_pixels(view), shape = view->shape.width ? view->shape : whole;
    double scale = fmin((double)whole.width / shape.width, (double)whole.height / shape.height);
    int width = (int)fmax(1, round(shape.width * scale)), height = (int)fmax(1, round(shape.height * scale));
    return (SDL_Rect){(whole.width - width) / 2, (whole.height - height) / 2, width, height};
}

double screen_density(const screen *view) {
    int units = 1;
    SDL_GetWindowSize(view->window, &units, NULL);
    return (double)window_pixels(view).width / units;
}

int screen_line_count(const screen *view) {
    return view->font ? window_pixels(view).height / TTF_FontLineSkip(view->font) - 2 : 0;
}

bool screen_set_picture(screen *view, const nacre_image *image, nacre_error *error) {
    picture_size size = {0};
    if (view->picture)
        SDL_QueryTexture(view->picture, NULL, NULL, &size.width, &size.height);
    if (size.width != image->width || size.height != image->height) {
        if (view->picture)
            SDL_DestroyTexture(view->picture);
        view->picture = SDL_CreateTexture(view->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                          image->width, image->height);
    }
    /* Converted while small, to the format that windows have, so that scaling needs no second step. */
    void *pixels = NULL;
    int pitch = 0;
    if (!view->picture || SDL_LockTexture(view->picture, NULL, &pixels, &pitch) != 0)
        return fail(error, NACRE_ERROR_SYSTEM, "cannot show the picture: %s", SDL_GetError());
    SDL_ConvertPixels(image->width, image->height, SDL_PIXELFORMAT_RGBA32, image->pixels, 4 * image->width,
                      SDL_PIXELFORMAT_ARGB8888, pixels, pitch);
    SDL_UnlockTexture(view->picture);
    return true;
}

bool screen_set_caption(screen *view, caption_place place, const caption *wanted) {
    caption *shown = &view->captions[place];
    if (strcmp(shown->text, wanted->text) == 0 && shown->marked_line == wanted->marked_line)
        return false;
    *shown = *wanted;
    forget_lettering(view, place);
    return true;
}

static SDL_Texture *make_lettering(const screen *view, const caption *shown, int width) {
    SDL_Color ink = shown->is_error ? (SDL_Color){255, 170, 160, 255} : (SDL_Color){235, 240, 245, 255};
    SDL_Surface *surface = TTF_RenderUTF8_Blended_Wrapped(view->font, shown->text, ink, width);
    SDL_Texture *texture = surface ? SDL_CreateTextureFromSurface(view->renderer, surface) : NULL;
    SDL_FreeSurface(surface);
    return texture;
}

static void fill(const screen *view, SDL_Rect box, SDL_Color colour) {
    SDL_SetRenderDrawBlendMode(view->renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(view->renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRect(view->renderer, &box);
}

/* The panel hangs from the top and is never wrapped; a message stands on the bottom. */
static void draw_caption(screen *view, caption_place place) {
    const caption *shown = &view->captions[place];
    picture_size whole = window_pixels(view);
    int gap = view->font_pixels / 2;
    if (!view->font || !*shown->text)
        return;
    if (!view->lettering[place])
        view->lettering[place] =
            make_lettering(view, shown, place == CAPTION_PANEL ? 0 : SDL_max(whole.width - 4 * gap, 1));
    SDL_Rect text = {.x = 2 * gap, .y = 2 * gap};
    if (!view->lettering[place] || SDL_QueryTexture(view->lettering[place], NULL, NULL, &text.w, &text.h) != 0)
        return;
    if (place == CAPTION_MESSAGE)
        text.y = SDL_max(text.y, whole.height - 2 * gap - text.h);
    SDL_Rect box = {text.x - gap, text.y - gap, text.w + 2 * gap, text.h + 2 * gap};
    fill(view, box, (SDL_Color){shown->is_error ? 50 : 12, 14, 20, 215});
    int line = TTF_FontLineSkip(view->font);
    if (shown->marked_line)
        fill(view, (SDL_Rect){box.x, text.y + (shown->marked_line - 1) * line, box.w, line},
             (SDL_Color){0, 110, 150, 255});
    SDL_RenderCopy(view->renderer, view->lettering[place], NULL, &text);
}

void screen_present(screen *view) {
    SDL_Rect viewport = screen_viewport(view);
    SDL_SetRenderDrawColor(view->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    if (view->shape.width || !view->picture)
        SDL_RenderClear(view->renderer);
    if (view->picture)
        SDL_RenderCopy(view->renderer, view->picture, NULL, &viewport);
    for (caption_place place = 0; place < CAPTION_COUNT; place++)
        draw_caption(view, place);
    SDL_RenderPresent(view->renderer);
}
