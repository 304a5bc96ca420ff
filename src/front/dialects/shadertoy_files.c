/* Shadertoy's tabs as files: a folder of them, or one file and those that its #iChannel lines name. */
#include "base/limits.h"
#include "base/util.h"
#include "front/dialects/shadertoy.h"
#include "front/dialects/shadertoy_lines.h"
#include "front/dialects/shadertoy_media.h"

#include <strings.h>

/* In the order in which the site draws them. */
typedef enum tab_title {
    TAB_BUFFER_A,
    TAB_BUFFER_B,
    TAB_BUFFER_C,
    TAB_BUFFER_D,
    TAB_CUBE_A,
    TAB_IMAGE,
    TAB_COMMON,
    TAB_UNTITLED
} tab_title;

static const char *const TITLES[] = {"Buffer A", "Buffer B", "Buffer C", "Buffer D", "Cube A", "Image", "Common"};
static const char *const SPELLINGS[] = {"BUFFERA BUFA",   "BUFFERB BUFB", "BUFFERC BUFC", "BUFFERD BUFD",
                                        "CUBEA CUBEMAPA", "IMAGE",        "COMMON"};
static const char SHADER_EXTENSIONS[] = ".GLSL .FRAG .FS .FSH .FRG .GLSLF .FRAGMENT .SHADER .SHADERTOY .TXT";
static const char SOUND_EXTENSIONS[] = ".MP3 .WAV .OGG .OGA .FLAC .M4A .AAC .OPUS";

typedef struct file_tab {
    tab page;
    tab_title title;
    const preprocessor *scan; /* has read it before its channels were wired; NULL where it can have no lines */
    struct file_tab *reads[MOST_CHANNELS];
    unsigned wired; /* a bit for each channel */
    bool is_added;
} file_tab;

typedef struct reader {
    shadertoy *shared;
    front *run;
    bool is_listed;
    const char *titled_files[TAB_UNTITLED]; /* in the effect's folder; NULL where there is none */
    const char *rival_files[TAB_UNTITLED];  /* a second one with the same title */
    LIST(file_tab *) tabs;                  /* the Image tab first */
    size_t tokens_scanned;
} reader;

/* ---- Finding tabs ---- */

/* With its dot and in capitals, or "". */
static const char *extension_of(front *run, const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return dot ? string_in_capitals(run, dot) : "";
}

static tab_title title_named(front *run, const char *name) {
    const char *plain = shadertoy_plain_name(run, name);
    tab_title title = 0;
    while (title < TAB_UNTITLED && !word_in(plain, SPELLINGS[title]))
        title++;
    return title;
}

static tab_title title_of_file(front *run, const char *path) {
    const char *name = basename(path), *extension = extension_of(run, name);
    if (extension[0] && !word_in(extension, SHADER_EXTENSIONS))
        return TAB_UNTITLED;
    return title_named(run, string_copy(run, name, strlen(name) - strlen(extension)));
}

static void list_folder(reader *state) {
    for (const char *const *name = state->is_listed ? NULL : source_list_folder(state->run); name && *name; name++) {
        tab_title title = title_of_file(state->run, *name);
        if (title != TAB_UNTITLED)
            *(state->titled_files[title] ? &state->rival_files[title] : &state->titled_files[title]) = *name;
    }
    state->is_listed = true;
}

/* NULL where the folder has no such tab. */
static const source *open_titled(reader *state, tab_title title) {
    list_folder(state);
    const char *name = state->titled_files[title];
    if (state->rival_files[title])
        front_fail(state->run, NACRE_ERROR_SHADER, "%s: both %s and %s are the %s tab; keep one of them",
                   front_option(state->run, "name"), name, state->rival_files[title], TITLES[title]);
    return name ? source_include(state->run, (place){state->shared->file, 0}, name, false) : NULL;
}

/* Whether the file is wired as on the site, by the names of tabs, rather than for VS Code's extension. */
static bool names_a_tab(front *run, const source *file) {
    span tokens = tokens_read(run, file);
    const char *wired = NULL;
    for (const token *item = tokens.begin; item < tokens.end; item++)
        if (is(item, "#") && item->starts_line && item[1].kind == TOKEN_NAME &&
            is_any(item + 1, "iChannel0 iChannel1 iChannel2 iChannel3") && item[2].kind == TOKEN_STRING &&
            shadertoy_wired_source(run, item + 1, &wired) >= 0 && title_named(run, wired) != TAB_UNTITLED)
            return true;
    return false;
}

static const char *stem_of(front *run, const source *file) {
    const char *name = basename(file->name);
    return string_printable(run, string_copy(run, name, strlen(name) - strlen(extension_of(run, name))));
}

static const char *label_of(front *run, const file_tab *self) {
    if (self->page.is_image || self->title == TAB_CUBE_A)
        return self->page.is_image ? "image" : "cubeA";
    return self->title < TAB_CUBE_A ? string_format(run, "buffer%c", 'A' + self->title) : stem_of(run, self->page.code);
}

/* The tab is read again when it is compiled, so scans have a count of their own towards the limit on growth. */
static const preprocessor *scan_tab(reader *state, const tab *page) {
    size_t compiled = state->run->tokens_made;
    state->run->tokens_made = state->tokens_scanned;
    const preprocessor *scan = tab_preprocess(state->shared, page);
    state->tokens_scanned = state->run->tokens_made;
    state->run->tokens_made = compiled;
    return scan;
}

static file_tab *tab_of(reader *state, const source *code) {
    front *run = state->run;
    EACH(known, state->tabs)
        if (source_is_same(run, (*known)->page.code, code))
            return *known;
    if (state->tabs.count == LIMIT_PASSES)
        front_fail(run, NACRE_ERROR_LIMIT, "the effect has more than %d passes", LIMIT_PASSES);
    file_tab *self = NEW(run, file_tab, 1);
    self->page = (tab){.code = code, .is_image = !state->tabs.count, .is_file = true};
    self->title = self->page.is_image ? TAB_IMAGE : title_of_file(run, code->name);
    self->page.is_cube = self->title == TAB_CUBE_A;
    self->page.label = label_of(run, self);
    if (state->shared->common || strstr(code->text, "include") || shadertoy_has_lines(tokens_read(run, code)))
        self->scan = scan_tab(state, &self->page);
    APPEND(run, state->tabs, self);
    return self;
}

/* ---- Wiring ---- */

static void wire_tab(const reader *state, file_tab *self, int channel, file_tab *other, sampling sampler) {
    tab *drawn = &other->page;
    if (!drawn->plan.target)
        drawn->plan.target = shadertoy_add_buffer(
            state->shared, other->title < TAB_COMMON ? TITLES[other->title] : drawn->label, drawn->is_cube);
    self->reads[channel] = other;
    tab_read_buffer(state->shared, &self->page, channel, drawn->plan.target, sampler);
}

/* The extension puts each of these sets in the place of "{}" in turn. */
static bool find_faces(front *run, place from, const char *path, const char **faces) {
    static const char *const SETS[][6] = {{"e", "w", "u", "d", "n", "s"},
                                          {"east", "west", "up", "down", "north", "south"},
                                          {"px", "nx", "py", "ny", "pz", "nz"},
                                          {"posx", "negx", "posy", "negy", "posz", "negz"}};
    const char *gap = strstr(path, "{}");
    for (size_t set = 0; set < COUNT_OF(SETS); set++) {
        size_t face = 0;
        while (face < COUNT_OF(SETS[set]) &&
               (faces[face] = source_search(
                    run, from, string_format(run, "%.*s%s%s", (int)(gap - path), path, SETS[set][face], gap + 2))))
            face++;
        if (face == COUNT_OF(SETS[set]))
            return true;
    }
    faces[0] = NULL;
    return false;
}

/* A file that is missing may yet be given, or get a stand-in. */
static image_input describe_file(front *run, const channel_lines *lines, const char *path) {
    bool has_faces = strstr(path, "{}");
    bool is_cube = has_faces || (lines->type && word_in(lines->type, "CubeMap"));
    image_input wanted = {.shape = is_cube ? "cube" : "2d", .is_named = true};
    if (word_in(extension_of(run, path), SOUND_EXTENSIONS))
        wanted = shadertoy_media_at(run, lines->where, "music", "");
    if (has_faces ? !find_faces(run, lines->where, path, wanted.faces)
                  : !(wanted.file = source_search(run, lines->where, path)))
        wanted.hint = string_printable(run, string_format(run, "%s:%u names %s, which is not there",
                                                          lines->where.file->name, lines->where.line, path));
    return wanted;
}

/* Nacre fetches nothing, but knows the site's own pictures, and finds one that was saved under its name. */
static image_input describe_address(front *run, const channel_lines *lines) {
    const char *address = lines->source;
    bool is_sound = word_in(extension_of(run, address), SOUND_EXTENSIONS);
    image_input wanted = shadertoy_media_at(run, lines->where, is_sound ? "music" : "texture", address);
    wanted.hint = string_printable(run, string_format(run, "%s:%u names an address; save its file beside the shader",
                                                      lines->where.file->name, lines->where.line));
    return wanted;
}

/* As in the extension, a file is read with a linear filter and repeats. A name has the defaults of the site. */
static void wire_channel(reader *state, file_tab *self, int channel, const channel_lines *lines) {
    static const char *const OTHER_NAMES[] = {"self",     "none",     "Buffer A", "Buffer B",
                                              "Buffer C", "Buffer D", "Cube A",   NULL};
    front *run = state->run;
    const char *name = lines->source, *local = string_after(name, "file://"), *path = local ? local : name;
    const char *extension = extension_of(run, path);
    bool is_address = !local && strstr(name, "://");
    bool is_file = !is_address && (local || (extension[0] && !strchr(extension, ' ')));
    bool is_self = strcasecmp(path, "self") == 0;
    tab_title title = is_file ? TAB_UNTITLED : title_named(run, name);
    sampling usual = is_file || is_address ? (sampling){"linear", "repeat"} : MIPMAP_REPEAT;
    if (is_self || title < TAB_COMMON) {
        const source *code = self->page.code;
        if (!is_self && !(code = open_titled(state, title)))
            fail_at(run, lines->where, "there is no file for %s; save that tab as \"%s.glsl\" beside this one",
                    TITLES[title], TITLES[title]);
        wire_tab(state, self, channel, tab_of(state, code), shadertoy_line_sampler(lines, LINEAR_CLAMP));
    } else if (is_file && (!extension[0] || word_in(extension, SHADER_EXTENSIONS))) {
        wire_tab(state, self, channel, tab_of(state, source_include(run, lines->where, path, false)),
                 shadertoy_line_sampler(lines, usual));
    } else {
        image_input wanted = is_address ? describe_address(run, lines)
                             : is_file  ? describe_file(run, lines, path)
                             : strcasecmp(name, "none") == 0
                                 ? (image_input){.shape = "2d", .fallback = picture_solid(run, 0, 0, 0, UINT8_MAX)}
                                 : shadertoy_media_named(run, lines->where, name, OTHER_NAMES);
        usual = wanted.is_keyboard ? (sampling){"nearest", "clamp"} : wanted.sound_layout ? LINEAR_CLAMP : usual;
        wanted.sampler = shadertoy_line_sampler(lines, usual);
        tab_read_input(state->shared, &self->page, channel, wanted.file ? wanted.file : name, wanted);
    }
}

static bool mentions_channel(front *run, const file_tab *self, int channel) {
    const char *name = shadertoy_channel_name(run, channel);
    if (!self->scan)
        return strstr(self->page.code->text, name);
    const token_list *code = &self->scan->output;
    return shadertoy_mentions((span){code->items, code->items + code->count}, name);
}

/* A channel that no line wires is an input for the user to give. */
static void leave_open(reader *state, file_tab *self, int channel, const channel_lines *lines) {
    front *run = state->run;
    const char *name = shadertoy_channel_name(run, channel);
    bool is_taken = table_get(&state->shared->taken_names, name);
    image_input wanted = self->page.plan.otherwise.wanted;
    wanted.name = is_taken ? tab_own_input(run, &self->page, channel) : name;
    wanted.sampler = shadertoy_line_sampler(lines, wanted.sampler);
    table_set(run, &state->shared->taken_names, wanted.name, name);
    if (is_taken || lines->where.file || channel >= SITE_CHANNELS)
        APPEND(run, self->page.plan.bindings, (binding){.name = name, .wanted = wanted});
    self->page.guessed |= channel < SITE_CHANNELS ? 1U << channel : 0;
}

static void wire_channels(reader *state, file_tab *self) {
    enum { EXTENSION_KEY_ROWS = 4 };
    front *run = state->run;
    bool is_for_ghostty =
        shadertoy_mentions(tokens_read(run, self->page.code), "iCurrentCursor iPreviousCursor iTimeCursorChange");
    self->page.plan.otherwise.wanted.sampler = is_for_ghostty ? LINEAR_CLAMP : MIPMAP_REPEAT;
    for (int channel = 0; channel < MOST_CHANNELS; channel++) {
        channel_lines lines = self->scan ? shadertoy_channel_lines(self->scan, channel) : (channel_lines){0};
        self->wired |= lines.source ? 1U << channel : 0;
        if (lines.source)
            wire_channel(state, self, channel, &lines);
        else if (mentions_channel(run, self, channel))
            leave_open(state, self, channel, &lines);
    }
    if (!self->scan || !shadertoy_has_line(self->scan, "iKeyboard"))
        return;
    binding keys = {.name = "iKeyboard", .wanted = shadertoy_keyboard(run, EXTENSION_KEY_ROWS)};
    keys.wanted.name = keys.name;
    keys.wanted.sampler = (sampling){"nearest", "clamp"};
    APPEND(run, self->page.plan.bindings, keys);
}

/* ---- Passes ---- */

/* A buffer tab of the folder that no channel reads, or NULL. */
static const char *find_unread_title(const reader *state) {
    for (tab_title title = TAB_IMAGE; title-- > 0;) {
        bool is_read = false;
        EACH(known, state->tabs)
            is_read |= (*known)->title == title;
        if (state->titled_files[title] && !is_read)
            return TITLES[title];
    }
    return NULL;
}

/* Where a tab is left unread, an open channel was probably meant for it, and a stand-in would hide the slip. */
static void advise_on_open_channels(const reader *state, const file_tab *self) {
    front *run = state->run;
    const char *unread = find_unread_title(state);
    for (int channel = 0; channel < MOST_CHANNELS; channel++) {
        const table *inputs = &state->shared->effect->inputs_by_name;
        image_input *open = table_get(inputs, tab_own_input(run, &self->page, channel));
        open = open ? open : table_get(inputs, shadertoy_channel_name(run, channel));
        if (!open || open->hint || self->wired >> channel & 1 || !mentions_channel(run, self, channel))
            continue;
        bool is_cube = open->shape && strcmp(open->shape, "cube") == 0;
        const char *example = unread                 ? unread
                              : is_cube              ? "file://sky_{}.jpg"
                              : !self->page.is_image ? "self"
                                                     : "RGBA Noise Medium";
        open->hint = string_printable(run, string_format(run, "add a line such as #iChannel%d \"%s\" to %s", channel,
                                                         example, self->page.code->name));
        open->substitute.kind = unread ? "none" : NULL;
    }
}

/* Adds the tabs that it reads first, as the extension does. Those that the site draws later wait for their turn. */
static void add_with_sources(const reader *state, file_tab *self, bool in_site_order) {
    if (self->is_added)
        return;
    self->is_added = true;
    for (int channel = 0; channel < MOST_CHANNELS; channel++) {
        file_tab *other = self->reads[channel];
        if (other && !other->page.is_image && !(in_site_order && other->title < TAB_IMAGE))
            add_with_sources(state, other, in_site_order);
    }
    tab_add_pass(state->shared, &self->page);
    advise_on_open_channels(state, self);
    if (self->scan)
        shadertoy_describe_uniforms(self->scan, state->shared->effect);
}

void shadertoy_read_files(shadertoy *shared) {
    front *run = shared->run;
    reader state = {.shared = shared, .run = run};
    bool is_whole_folder = json_is_true(json_object_get(run->request, "folder"));
    const source *image = shared->file;
    if (is_whole_folder && !(image = open_titled(&state, TAB_IMAGE)))
        front_fail(run, NACRE_ERROR_INPUT, "%s is a folder, but has no Shadertoy tab such as Image.glsl",
                   shared->file->name);
    /* Only the site's own spelling counts here, since an image.frag may lie beside a common.glsl by chance. */
    bool is_pasted = image->path && strcmp(stem_of(run, image), TITLES[TAB_IMAGE]) == 0 &&
                     !shadertoy_has_lines(tokens_read(run, image));
    bool is_from_site = is_whole_folder || is_pasted || names_a_tab(run, image);
    shared->common = is_from_site ? open_titled(&state, TAB_COMMON) : NULL;
    file_tab *last = tab_of(&state, image);
    for (size_t index = 0; index < state.tabs.count; index++) /* which grows meanwhile */
        wire_channels(&state, state.tabs.items[index]);
    for (tab_title title = 0; is_from_site && title < TAB_IMAGE; title++)
        EACH(known, state.tabs)
            if ((*known)->title == title)
                add_with_sources(&state, *known, true);
    add_with_sources(&state, last, is_from_site);
    if (last->page.plan.target)
        dialect_add_copy(run, shared->effect, last->page.plan.target, (sampling){"nearest", "clamp"}, NULL);
}
