#include "front/dialects/shadertoy_media.h"

#include "base/suggest.h"
#include "base/util.h"
#include "front/dialects/shadertoy_noise.h"

#include <ctype.h>
#include <string.h>

enum { SOUND_SAMPLES = 512, KEY_CODES = 256, SITE_KEY_ROWS = 3, VIDEO_WIDTH = 640, VIDEO_HEIGHT = 360 };

typedef struct site_media {
    const char *name, *kind;
    const char *file;     /* under /media/a/ */
    int width, height;    /* a volume is a column of slices; of a cube map, one face */
    noise_form noise;     /* without channels where it is not generated */
    const char *old_file; /* under /presets/ */
    const char *stand_in; /* its kind, as effect/description.h has them */
    int colour;           /* about the picture's mean, for its stand-in */
} site_media;

// clang-format off
static const site_media site[] = {
    {"Gray Noise Small", "texture", "0a40562379b63dfb89227e6d172f39fdce9022cba76623f1054a2c83d6c0ba5d.png",
     64, 64, .noise = {NOISE_WHITE, 1}, "tex10.png"},
    {"RGBA Noise Small", "texture", "3083c722c0c738cad0f468383167a0d246f91af2bfa373e9c5c094fb8c8413e0.png",
     64, 64, .noise = {NOISE_WHITE, 4}, "tex11.png"},
    {"Gray Noise Medium", "texture", "0c7bf5fe9462d5bffbd11126e82908e39be3ce56220d900f633d58fb432e56f5.png",
     256, 256, .noise = {NOISE_WHITE, 1}, "tex12.png"},
    {"RGBA Noise Medium", "texture", "f735bee5b64ef98879dc618b016ecf7939a5756040c2cde21ccb15e69a6e1cfb.png",
     256, 256, .noise = {NOISE_LAYERED, 4}, "tex16.png"},
    {"Bayer", "texture", "85a6d68622b36995ccb98a89bbb119edf167c914660e4450d313de049320005c.png",
     8, 8, .noise = {NOISE_BAYER, 1}, "tex15.png"},
    {"Blue Noise", "texture", "cb49c003b454385aa9975733aff4571c62182ccdda480aaba9a8d250014f00ec.png",
     1024, 1024, .noise = {NOISE_BLUE, 4}},
    {"Gray Noise 3D", "volume", "27012b4eadd0c3ce12498b867058e4f717ce79e10a99568cca461682d84a4b04.bin",
     32, 32 * 32, .noise = {NOISE_WHITE, 1}},
    {"RGBA Noise 3D", "volume", "aea6b99da1d53055107966b59ac5444fc8bc7b3ce2d0bbb6a4a3cbae1d97f3aa.bin",
     32, 32 * 32, .noise = {NOISE_WHITE, 4}},

    {"Abstract 1", "texture", "52d2a8f514c4fd2d9866587f4d7b2a5bfa1a11a0e772077d7682deb8b3b517e5.jpg",
     1024, 1024, .old_file = "tex07.jpg", "texture", 0x6b5a48},
    {"Abstract 2", "texture", "bd6464771e47eed832c5eb2cd85cdc0bfc697786b903bfd30f890f9d4fc36657.jpg",
     512, 512, .old_file = "tex08.jpg", "texture", 0x8a6c4c},
    {"Abstract 3", "texture", "8979352a182bde7c3c651ba2b2f4e0615de819585cc37b7175bcefbca15a6683.jpg",
     1024, 1024, .stand_in = "texture", 0x77736a},
    {"Font 1", "texture", "08b42b43ae9d3c0605da11d0eac86618ea888e62cdd9518ee8b9097488b31560.png",
     1024, 1024, .stand_in = "font"},
    {"Lichen", "texture", "fb918796edc3d2221218db0811e240e72e340350008338b0c07a52bd353666a6.jpg",
     1024, 1024, .old_file = "tex06.jpg", "texture", 0x6f7350},
    {"London", "texture", "8de3a3924cb95bd0e95a443fff0326c869f9d4979cd1d5b6e94e2a01f5be53e9.jpg",
     512, 512, .old_file = "tex04.jpg", "scene"},
    {"Nyancat", "texture", "cbcbb5a6cfb55c36f8f021fbb0e3f69ac96339a39fa85cd96f2017a2192821b5.png",
     256, 32, .old_file = "tex14.png", "texture", 0xd090c0},
    {"Organic 1", "texture", "cd4c518bc6ef165c39d4405b347b51ba40f8d7a065ab0e8d2e4f422cbc1e8a43.jpg",
     1024, 1024, .old_file = "tex01.jpg", "texture", 0x82705a},
    {"Organic 2", "texture", "92d7758c402f0927011ca8d0a7e40251439fba3a1dac26f5b8b62026323501aa.jpg",
     1024, 1024, .old_file = "tex09.jpg", "texture", 0xa08060},
    {"Organic 3", "texture", "79520a3d3a0f4d3caa440802ef4362e99d54e12b1392973e4ea321840970a88a.jpg",
     1024, 1024, .stand_in = "texture", 0x7a6a50},
    {"Organic 4", "texture", "3871e838723dd6b166e490664eead8ec60aedd6b8d95bc8e2fe3f882f0fd90f0.jpg",
     1024, 1024, .stand_in = "texture", 0x80745c},
    {"Pebbles", "texture", "ad56fba948dfba9ae698198c109e71f118a54d209c0ea50d77ea546abad89c57.png",
     512, 512, .stand_in = "texture", 0x707070},
    {"Rock Tiles", "texture", "10eb4fe0ac8a7dc348a2cc282ca5df1759ab8bf680117e4047728100969e7b43.jpg",
     512, 512, .old_file = "tex00.jpg", "texture", 0x857c6e},
    {"Rusty Metal", "texture", "95b90082f799f48677b4f206d856ad572f1d178c676269eac6347631d4447258.jpg",
     512, 512, .old_file = "tex02.jpg", "texture", 0x86664c},
    {"Stars", "texture", "e6e5631ce1237ae4c05b3563eda686400a401df4548d0f9fad40ecac1659c46c.jpg",
     512, 512, .old_file = "tex03.jpg", "texture", 0x202028},
    {"Wood", "texture", "1f7dca9c22f324751f2a5a59c9b181dfe3b5564a04b724c657732d0bf09c99db.jpg",
     1024, 1024, .old_file = "tex05.jpg", "texture", 0x8c5a30},

    {"Forest", "cubemap", "94284d43be78f00eb6b298e6d78656a1b34e2b91b34940d02f1ca8b22310e8a0.png",
     256, 256, .stand_in = "scene", 0x4c6030},
    {"Forest Blurred", "cubemap", "0681c014f6c88c356cf9c0394ffe015acc94ec1474924855f45d22c3e70b5785.png",
     64, 64, .stand_in = "scene", 0x4c6030},
    {"St. Peter's Basilica", "cubemap", "488bd40303a2e2b9a71987e48c66ef41f5e937174bf316d3ed0e86410784b919.jpg",
     256, 256, .stand_in = "scene", 0x705840},
    {"St. Peter's Basilica Blurred", "cubemap", "550a8cce1bf403869fde66dddf6028dd171f1852f4a704a465e1b80d23955663.png",
     64, 64, .stand_in = "scene", 0x705840},
    {"Uffizi Gallery", "cubemap", "585f9546c092f53ded45332b343144396c0b2d70d9965f585ebc172080d8aa58.jpg",
     512, 512, .stand_in = "scene", 0x605850},
    {"Uffizi Gallery Blurred", "cubemap", "793a105653fbdadabdc1325ca08675e1ce48ae5f12e37973829c87bea4be3232.png",
     64, 64, .stand_in = "scene", 0x605850},

    {"Keyboard", .kind = "keyboard"},
    {"Music", .kind = "music"},
    {"Microphone", .kind = "mic"},
    {"Webcam", .kind = "webcam"},
};
// clang-format on

const char *shadertoy_plain_name(front *run, const char *name) {
    text plain = {0};
    text_add_string(run, &plain, "");
    for (const char *letter = string_in_capitals(run, name); *letter; letter++)
        if (!strchr(" -_", *letter))
            text_add(run, &plain, letter, 1);
    char *grey = strstr(plain.items, "GREY"); /* the site spells it both ways */
    if (grey)
        grey[2] = 'A';
    return plain.items;
}

image_input shadertoy_keyboard(front *run, int rows) {
    picture no_key = {NEW(run, unsigned char, 4 * (size_t)(KEY_CODES * rows)), KEY_CODES, rows};
    return (image_input){.shape = "2d", .fallback = no_key, .is_keyboard = true};
}

static const site_media *find_by_file(const char *file) {
    enum { TELLING_DIGITS = 12 };
    for (const site_media *known = site; known < site + COUNT_OF(site); known++)
        if ((known->file && strncmp(file, known->file, TELLING_DIGITS) == 0) ||
            (known->old_file && strcmp(file, known->old_file) == 0))
            return known;
    return NULL;
}

/* People save a picture beside the shader, or keep the site's folders. */
static const char *find_saved(front *run, place from, const char *file) {
    const char *found = source_search(run, from, file);
    return found ? found : source_search(run, from, string_format(run, "media/a/%s", file));
}

/* The site keeps a cube map as NAME.jpg and NAME_1.jpg to NAME_5.jpg. */
static void find_saved_faces(front *run, place from, const char *file, image_input *wanted) {
    const char *faces[COUNT_OF(wanted->faces)];
    int stem = (int)strcspn(file, ".");
    for (size_t face = 0; face < COUNT_OF(faces); face++)
        if (!(faces[face] =
                  find_saved(run, from, face ? string_format(run, "%.*s_%zu%s", stem, file, face, file + stem) : file)))
            return;
    memcpy((void *)wanted->faces, (const void *)faces, sizeof faces);
}

image_input shadertoy_media_at(front *run, place from, const char *kind, const char *path) {
    if (word_in(kind, "keyboard"))
        return shadertoy_keyboard(run, SITE_KEY_ROWS);
    const char *file = basename(path);
    const site_media *known = find_by_file(file);
    kind = known && word_in(kind, "texture") ? known->kind : kind;
    image_input wanted = {.shape = word_in(kind, "cubemap")  ? "cube"
                                   : word_in(kind, "volume") ? "3d"
                                                             : "2d",
                          .is_named = true};
    if (word_in(kind, "music musicstream mic")) {
        input_hear_sound(run, &wanted, "both", SOUND_SAMPLES);
        return wanted;
    }
    if (isalnum((unsigned char)file[0]) && word_in(kind, "texture video"))
        wanted.file = find_saved(run, from, file);
    if (isalnum((unsigned char)file[0]) && word_in(kind, "cubemap"))
        find_saved_faces(run, from, file, &wanted);
    if (known && known->noise.channels)
        wanted.fallback = shadertoy_noise(run, known->noise, known->width, known->height);
    else if (known)
        wanted.substitute = (stand_in){known->stand_in, known->name, known->width, known->height, known->colour};
    else if (word_in(kind, "video webcam"))
        wanted.substitute = (stand_in){.kind = "video", .width = VIDEO_WIDTH, .height = VIDEO_HEIGHT};
    wanted.hint = string_format(run, "on Shadertoy it is %s %s%s%s", path[0] ? "the" : "a", kind, path[0] ? " " : "",
                                string_printable(run, path));
    return wanted;
}

image_input shadertoy_media_named(front *run, place from, const char *name, const char *const *other_names) {
    const char *plain = shadertoy_plain_name(run, name);
    LIST(const char *) names = {0};
    for (; *other_names; other_names++)
        APPEND(run, names, *other_names);
    for (const site_media *known = site; known < site + COUNT_OF(site); known++) {
        if (strcmp(plain, shadertoy_plain_name(run, known->name)) == 0)
            return shadertoy_media_at(run, from, known->kind,
                                      known->file ? string_format(run, "/media/a/%s", known->file) : "");
        APPEND(run, names, known->name);
    }
    const char *nearest = name_nearest(NAMES_OF(names.items, names.count), name);
    if (nearest)
        fail_at(run, from, "there is no tab or picture \"%s\"; did you mean \"%s\"?", name, nearest);
    fail_at(run, from,
            "there is no tab or picture \"%s\"; write \"self\", a tab such as \"Buffer A\", a file such as "
            "\"file://photo.jpg\", or a picture of the site such as \"RGBA Noise Medium\"",
            name);
}
