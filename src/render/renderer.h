#ifndef NACRE_RENDER_RENDERER_H
#define NACRE_RENDER_RENDERER_H

#include "backend/backend.h"

typedef backend *backend_factory(const backend_options *options, nacre_error *error);

/* nacre_renderer_create(), on a back end of the caller's choosing. */
nacre_renderer *renderer_create(const nacre_effect *effect, const nacre_renderer_options *options,
                                backend_factory *create_backend, nacre_error *error);

#endif
