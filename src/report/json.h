/* Writes indented JSON. A key is null for an item of an array. */
#pragma once

#include "base/arithmetic/scalar.h"

typedef struct {
    Text *text;
    uint32_t depth;
    bool has_items; /* the innermost open array or object is not empty */
} Json;

/* The bracket is '[' or '{', and its closing one for json_close. */
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);
/* A null value is JSON's null. */
void json_add_string(Json *json, const char *key, const char *value);
void json_add_number(Json *json, const char *key, uint32_t value);
void json_add_boolean(Json *json, const char *key, bool value);
/* An infinity or a NaN, which JSON lacks, is a string. */
void json_add_scalar(Json *json, const char *key, Scalar value);
