/* Ctrl-C and the other signals that end the command. It ends at once, unless it has a file to clear away first. */
#ifndef NACRE_CLI_INTERRUPT_H
#define NACRE_CLI_INTERRUPT_H

#include <nacre/nacre.h>

void interrupt_install(void);

/* From now on a signal cancels this renderer, which may be NULL, and every reader and writer. */
void interrupt_defer(nacre_renderer *renderer);

/* For readers and writers. */
extern const nacre_canceller interrupt_canceller;

/* Dies of the signal that came, if one did, so that a shell's loop stops too. */
void interrupt_resume(void);

#endif
