#include "base/message.h"

#include "base/error.h"
#include "base/limits.h"

#include <stdlib.h>
#include <string.h>

void message_free(message *unwanted) {
    json_decref(unwanted->json);
    free(unwanted->bytes);
    *unwanted = (message){0};
}

static bool assemble(nacre_status status, const char *json, const void *bytes, size_t size, packet *packed,
                     nacre_error *error) {
    size_t json_size = strlen(json);
    size_t total = sizeof(packet_header) + json_size + size;
    if (total > LIMIT_MESSAGE_BYTES)
        return fail(error, NACRE_ERROR_LIMIT, "the shader or its code is over %d MB", LIMIT_MESSAGE_BYTES >> 20);
    *packed = (packet){.bytes = malloc(total), .size = total};
    if (!packed->bytes)
        return fail_memory(error);
    packet_header header = {.size = (uint32_t)total, .json_size = (uint32_t)json_size, .status = status};
    unsigned char *end = mempcpy(packed->bytes, &header, sizeof header);
    end = mempcpy(end, json, json_size);
    if (size)
        memcpy(end, bytes, size);
    return true;
}

bool message_pack(const message *source, packet *packed, nacre_error *error) {
    char *json = source->json ? json_dumps(source->json, JSON_COMPACT) : strdup("{}");
    if (!json)
        return fail_memory(error);
    bool done = assemble(NACRE_OK, json, source->bytes, source->size, packed, error);
    free(json);
    return done;
}

bool message_pack_error(const nacre_error *source, packet *packed) {
    return assemble(source->status, "", source->message, strlen(source->message), packed, NULL);
}

bool message_unpack(const packet *packed, message *result, nacre_error *error) {
    packet_header header = {0};
    if (packed->size >= sizeof header)
        memcpy(&header, packed->bytes, sizeof header);
    if (header.size != packed->size || sizeof header + header.json_size > packed->size)
        return fail(error, NACRE_ERROR_SYSTEM, "a message from the compiler is damaged");
    const char *json = (const char *)packed->bytes + sizeof header;
    const char *bytes = json + header.json_size;
    size_t size = packed->size - sizeof header - header.json_size;
    if (header.status != NACRE_OK)
        return fail(error, (nacre_status)header.status, "%.*s", (int)size, bytes);

    json_error_t problem;
    json_t *parsed = json_loadb(json, header.json_size, JSON_ALLOW_NUL, &problem);
    if (!parsed)
        return fail(error, NACRE_ERROR_SYSTEM, "cannot read a message from the compiler: %s", problem.text);
    /* The spare zero lets the bytes be read as text. */
    *result = (message){.json = parsed, .bytes = malloc(size + 1), .size = size};
    if (!result->bytes) {
        message_free(result);
        return fail_memory(error);
    }
    *(char *)mempcpy(result->bytes, bytes, size) = '\0';
    return true;
}
