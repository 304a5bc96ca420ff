/* What the library and a helper say to each other, and its form on the wire and in the cache. */
#ifndef NACRE_BASE_MESSAGE_H
#define NACRE_BASE_MESSAGE_H

#include <jansson.h>
#include <nacre/common.h>

/* A JSON object, and bytes that it may refer to by offset. Owns both; `bytes` comes from malloc(). */
typedef struct message {
    json_t *json;
    void *bytes;
    size_t size;
} message;

void message_free(message *unwanted);

/* A message in one block from malloc(): a packet_header, the JSON text, then the bytes. */
typedef struct packet {
    unsigned char *bytes;
    size_t size;
} packet;

typedef struct packet_header {
    uint32_t size; /* of the whole packet */
    uint32_t json_size;
    uint32_t status; /* other than NACRE_OK: there is no JSON, and the bytes are the error's text */
} packet_header;

bool message_pack(const message *source, packet *packed, nacre_error *error);
bool message_pack_error(const nacre_error *source, packet *packed);

/* A packet that holds an error fails with that error. */
bool message_unpack(const packet *packed, message *result, nacre_error *error);

#endif
