/* Loading and reloading the scene, and saving from it. */
#include "player.h"

#include <sys/stat.h>
#include <unistd.h>

static const nacre_rate DISPLAY_RATE = {60, 1};

/* ---- Loading ---- */

/* Looks before opening, which would wait for the pipe. */
static bool refuse_pipe(const char *path, nacre_error *error) {
    struct stat status;
    bool piped = path && (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)));
    return !piped || fail_usage(error, "the player goes back and forth in its inputs, so it cannot read a pipe");
}

static bool open_inputs(scene *stage, nacre_error *error) {
    const options *given = stage->given;
    for (size_t index = 0; index < given->inputs.count; index++)
        if (!refuse_pipe(given->inputs.items[index], error) ||
            !refuse_pipe(split_assignment(given->inputs.items[index]).value, error))
            return false;
    if (!refuse_pipe(given->audio, error) || !scene_open_inputs(stage, !given->mute, error))
        return false;
    if (!given->size.width)
        stage->size = screen_bound(stage->size);
    if (!given->rate.numerator)
        stage->rate = DISPLAY_RATE;
    feeds_fit(&stage->files, given->fit, stage->size, stage->rate);
    return true;
}

static bool create_renderer(void *stage, nacre_error *error) {
    return scene_create_renderer(stage, true, error);
}

static bool close_scene(void *stage, nacre_error *error) {
    (void)error;
    scene_close(stage);
    return true;
}

/* The painter's thread is the only one that touches a renderer. */
static bool on_painter(player *self, bool (*work)(void *, nacre_error *), scene *stage, nacre_error *error) {
    painter_start(&self->worker, work, stage);
    return painter_wait(&self->worker, NULL, false, error);
}

static void take_shape(player *self) {
    self->view.shape = self->stage.files.framed ? self->stage.size : (picture_size){0};
}

static void watch_files(player *self, const nacre_effect_info *info) {
    for (size_t index = 0; index < info->file_count; index++)
        watcher_add(&self->eye, info->files[index]);
    for (size_t index = 0; index < self->given.include_dirs.count; index++)
        watcher_add(&self->eye, self->given.include_dirs.items[index]);
}

bool player_load(player *self, nacre_error *error) {
    scene *stage = &self->stage;
    if (!scene_load(stage, &self->given, self->given.operands.items[0], error))
        return false;
    self->stamp = files_stamp(stage->info->files, stage->info->file_count);
    watch_files(self, stage->info);
    if (!open_inputs(stage, error) || !scene_set_values(stage, error) ||
        !on_painter(self, create_renderer, stage, error) || !screen_open(&self->view, stage->size, error))
        return false;
    take_shape(self);
    return player_draw(self, stage, self->scale, &self->canvas, error);
}

void player_unload(player *self) {
    if (self->worker.thread)
        on_painter(self, close_scene, &self->stage, NULL);
}

/* The scene that is playing goes only when the new one has drawn a frame. */
static bool reload(player *self, nacre_error *error) {
    scene fresh;
    bool loaded = scene_load(&fresh, &self->given, self->given.operands.items[0], error);
    uint64_t stamp = loaded ? files_stamp(fresh.info->files, fresh.info->file_count) : 0;
    if (loaded)
        watch_files(self, fresh.info);
    loaded = loaded && open_inputs(&fresh, error) && (fresh.timeline = nacre_timeline_create(fresh.effect, error)) &&
             nacre_timeline_adopt(fresh.timeline, self->stage.timeline, error) &&
             on_painter(self, create_renderer, &fresh, error) &&
             player_draw(self, &fresh, self->scale, &self->canvas, error);
    if (loaded) {
        scene old = self->stage;
        self->stage = fresh;
        fresh = old;
        self->stamp = stamp;
        self->row = panel_move(&self->stage, self->row, 0);
        take_shape(self);
        player_set_fault(self, NULL);
    }
    on_painter(self, close_scene, &fresh, NULL);
    self->picture = PICTURE_STALE;
    self->wall_clock = seconds_now();
    return loaded;
}

/* While it is broken, any save may be the mend: the new source may include files that the old one did not. */
void player_reload_if_saved(player *self) {
    const nacre_effect_info *info = self->stage.info;
    if (!*self->fault.text && files_stamp(info->files, info->file_count) == self->stamp)
        return;
    nacre_error error;
    if (reload(self, &error))
        player_say(self, "reloaded %s", self->stage.info->name);
    else
        player_set_fault(self, &error);
}

/* The file stands in for whatever fed the first image input. */
bool player_drop(player *self, const char *path, nacre_error *error) {
    const nacre_input *input = image_input(self->stage.info, 0);
    if (!input)
        return fail_usage(error, "%s has no image input", self->stage.info->name);
    text_list before = self->given.inputs, after = {0};
    char *named = NULL;
    if (asprintf(&named, "%s=%s", input->name, path) < 0)
        return fail_memory(error);
    bool done = parse_list(named, &after, error);
    for (size_t index = 0; done && index < before.count; index++)
        if (self->stage.files.list[index].input != input)
            done = parse_list(before.items[index], &after, error);
    self->given.inputs = after;
    if (!done || !reload(self, error)) {
        self->given.inputs = before;
        free(after.items);
        free(named);
        return false;
    }
    free(before.items);
    free(self->dropped);
    self->dropped = named;
    player_say(self, "%s is now %s", image_input(self->stage.info, 0)->name, path);
    return true;
}

/* ---- Saving ---- */

/* In the working folder, after the effect, and never one that exists. */
static void choose_name(const player *self, const char *extension, char *name, size_t size) {
    const char *effect = basename(self->given.operands.items[0]);
    int number = 1;
    do
        snprintf(name, size, "%.*s-%03d.%s", (int)SDL_min(strcspn(effect, ".%"), 100), effect, number++, extension);
    while (access(name, F_OK) == 0);
}

bool player_save_screenshot(player *self, nacre_error *error) {
    char name[128];
    choose_name(self, "png", name, sizeof name);
    drawing shot = {0};
    nacre_writer_options writing = {.background = self->given.background.given ? self->given.background.value : NULL};
    bool done =
        player_draw(self, &self->stage, 1, &shot, error) && nacre_image_write(name, &shot.image, &writing, error);
    free(shot.image.pixels);
    if (done)
        player_say(self, "saved %s", name);
    return done;
}

bool player_save_preset(player *self, nacre_error *error) {
    char name[128], pointer[64] = "";
    choose_name(self, "json", name, sizeof name);
    char *text = nacre_timeline_save(self->stage.timeline, self->now, error);
    bool done = text && nacre_file_write(name, text, strlen(text), error);
    free(text);
    SDL_Rect viewport = screen_viewport(&self->view);
    double density = screen_density(&self->view);
    if (self->has_pointer)
        snprintf(pointer, sizeof pointer, " --pointer %g,%g", self->pointer[0] * density, self->pointer[1] * density);
    if (done)
        player_say(self, "saved %s; render this frame with: --preset %s -t %.6f -s %dx%d%s", name, name, self->now,
                   viewport.w, viewport.h, pointer);
    return done;
}
