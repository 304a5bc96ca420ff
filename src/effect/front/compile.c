#include "effect/front/compile.h"

#include "base/util.h"
#include "effect/front/rewrite.h"

#include <ctype.h>
#include <stdlib.h>

void compile_note(front *run, table *notes, const declaration *declared) {
    if (declared->kind == DECLARATION_BLOCK && !declared->declarators.count) {
        declaration_list members = syntax_declarations(run, declared->body);
        EACH(member, members)
            compile_note(run, notes, member);
    }
    EACH(one, declared->declarators) {
        source_note *note = NEW(run, source_note, 1);
        *note = (source_note){notes->count, one->name->where, string_after(declared->type.begin->text, "bool")};
        table_set(run, notes, rewrite_original_name(one->name->text), note);
    }
}

/* Each line of the text comes from one line of one source. */
static const char *print(front *run, const compilation *job, place_list *lines) {
    text code = {0};
    text_add_string(run, &code, job->header ? job->header : "");
    place last = job->program.begin->where;
    for (const char *line = code.items; line; line = strchr(line + 1, '\n'))
        APPEND(run, *lines, last);
    for (const token *item = job->program.begin; item < job->program.end; item++) {
        bool moved = item->where.line != last.line || item->where.file != last.file;
        if (moved)
            APPEND(run, *lines, last = item->where);
        if (is(item, "#") || (item->kind == TOKEN_SYMBOL && (!isgraph((unsigned char)item->text[0]) || is(item, "\\"))))
            fail_at(run, item->where, "unexpected character '%s'", item->text);
        text_add(run, &code, moved ? "\n" : " ", 1);
        text_add_string(run, &code, item->text);
    }
    return code.items;
}

static char *without(front *run, const char *words, const char *unwanted) {
    text result = {0};
    for (const char *found = NULL; (found = strstr(words, unwanted)); words = found + strlen(unwanted))
        text_add(run, &result, words, (size_t)(found - words));
    text_add_string(run, &result, words);
    return result.items;
}

/* glslang's "'token' : reason" with our own additions to names, and its noise, taken out. */
static const char *tidy(front *run, const char *log) {
    char *words = string_copy(run, log, strcspn(log, "\n"));
    static const char *const unwanted[] = {RENAMED_PREFIX, DEFAULT_PREFIX, "'' : ", " temp",
                                           "highp ",       "mediump ",     "lowp "};
    for (size_t index = 0; index < COUNT_OF(unwanted); index++)
        words = without(run, words, unwanted[index]);
    for (size_t length = strlen(words); length && strchr(" :", words[length - 1]);)
        words[--length] = '\0';
    words += strspn(words, " ");
    const char *colon = strstr(words, "' : ");
    if (!colon)
        return words;
    int length = (int)(colon + 1 - words);
    const char *reason = colon + 3 + strspn(colon + 3, " ");
    if (strcmp(reason, "Expected") == 0)
        return string_format(run, "expected %.*s", length, words);
    return string_format(run, "%.*s: %s", length, words, reason);
}

/* An error reads "ERROR: 0:LINE: ...", or has no line. */
__attribute__((noreturn)) static void report(front *run, const char *log, const place_list *lines, place start) {
    const char *error = strstr(log, "ERROR: ");
    const char *numbered = error ? string_after(error, "ERROR: 0:") : NULL;
    if (!numbered || !lines->count)
        front_fail(run, NACRE_ERROR_SHADER, "%s: %s", start.file->name,
                   tidy(run, error ? error + strlen("ERROR: ") : log));
    char *rest = NULL;
    size_t line = strtoul(numbered, &rest, 10);
    fail_at(run, lines->items[MIN_OF(MAX_OF(line, 1), lines->count) - 1], "%s", tidy(run, rest + (*rest == ':')));
}

/* The start of the last file of the user's, which is the effect itself rather than what it includes. */
static place user_start(span program) {
    const token *item = program.end;
    while (item > program.begin && item->where.file->supplied)
        item--;
    return (place){item->where.file, 1};
}

module *compile(front *run, const compilation *job, bool may_fail) {
    place_list lines = {0};
    glslang_result result = glslang_compile(print(run, job, &lines), job->stage, !job->header);
    const char *log = result.log ? arena_strdup(&run->pool, result.log) : NULL;
    uint32_t *words = result.words ? ARENA_NEW(&run->pool, uint32_t, result.count) : NULL;
    if (words)
        memcpy(words, result.words, result.count * sizeof *words);
    free(result.words);
    free(result.log);
    if (!words && !log)
        front_fail(run, NACRE_ERROR_SYSTEM, "out of memory");
    if (!words && may_fail)
        return NULL;
    if (!words)
        report(run, log, &lines, user_start(job->program));
    module *code = module_read(run, words, result.count, user_start(job->program), &job->notes);
    code->lines = lines;
    return code;
}
