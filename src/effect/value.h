/* Parameters' values as text and as JSON. The host's locale never matters. */
#ifndef NACRE_EFFECT_VALUE_H
#define NACRE_EFFECT_VALUE_H

#include <jansson.h>
#include <nacre/effect.h>

/* Reads up to `most` finite numbers with commas between them. Returns how many, and where the last one ends. */
size_t numbers_scan(const char *text, double *numbers, size_t most, const char **end);

/* Each of these writes the parameter's components, and refuses what it cannot hold. */
bool value_from_text(const nacre_parameter *parameter, const char *text, double *value, nacre_error *error);
bool value_from_json(const nacre_parameter *parameter, const json_t *json, double *value, nacre_error *error);
bool value_from_numbers(const nacre_parameter *parameter, const double *numbers, size_t count, double *value,
                        nacre_error *error);

/* The nearest thing to `number` that this component can hold. */
double value_nearest(const nacre_parameter *parameter, size_t component, double number);

/* Whether there is nothing between two of its values. */
bool value_is_discrete(const nacre_parameter *parameter);

void value_to_text(const nacre_parameter *parameter, const double *value, char *text, size_t size);
json_t *value_to_json(const nacre_parameter *parameter, const double *value);

#endif
