/* Makes one whole frame of each that is marked as interlaced, and passes the others on. */
#ifndef NACRE_MEDIA_CODECS_DEINTERLACER_H
#define NACRE_MEDIA_CODECS_DEINTERLACER_H

#include "media/codecs/decoder.h"
#include "media/codecs/filters.h"

/* Starts zeroed. The filter looks a frame ahead, so what the decoder says may have to wait for it to empty. */
typedef struct deinterlacer {
    filter_chain chain;
    AVFrame *decoded;
    bool is_waiting; /* `result` has not been passed on */
    read_result result;
    nacre_error failure;
} deinterlacer;

read_result deinterlacer_read(deinterlacer *self, decoder *coder, AVFrame *frame, nacre_error *error);
void deinterlacer_close(deinterlacer *self);

#endif
