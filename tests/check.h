/* cmocka, and what the library's tests share. */
#ifndef NACRE_TESTS_CHECK_H
#define NACRE_TESTS_CHECK_H

#include <nacre/nacre.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef fail /* the library has a macro of this name too */
#include <cmocka.h>

/* The call must have failed, with this status and these words in its message. */
void assert_error(bool succeeded, const nacre_error *error, nacre_status status, const char *words);

/* The call must have succeeded; shows the error's message if not. */
void assert_done(bool succeeded, const nacre_error *error);

/* An effect in tests/effects. */
nacre_effect *load_fixture(const char *name);

void assert_near(double actual, double expected, double tolerance);

/* A set-up and a teardown that run a test in an empty folder. The state is its path. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

void write_file(const char *path, const void *bytes, size_t size);

#endif
