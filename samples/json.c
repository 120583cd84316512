/* samples/json.c: a JSON document lives in the heap, where it is queried and edited. Its shape
 * is whatever the file's is, so this shows the collector on data of your own.
 *
 *     json [FILE | RECORDS]      a number asks for a made-up document */
#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "samples/workload.h"

enum { ROUNDS = 10, VALUES_AN_EDIT = 4 };

struct member {
    char *key; /* nullptr in an array */
    struct value *value;
};

struct value {
    struct member *members; /* of an object or an array */
    char *text;
    size_t length; /* of whichever of those it has */
    double number;
    json_type type;
};

static const struct tri_type member_type = {
    .name = "member",
    .size = sizeof(struct member),
    .pointers = TRI_POINTER(struct member, key) | TRI_POINTER(struct member, value),
};

static const struct tri_type value_type = {
    .name = "value",
    .size = sizeof(struct value),
    .pointers = TRI_POINTER(struct value, members) | TRI_POINTER(struct value, text),
};

static json_t *source;

/* ---- Loading ---- */

static char *text_new(struct tri_g *g, const char *text, size_t length)
{
    return memcpy(need(tri_new_bytes(g, length + 1)), text, length);
}

/* With room for its members, or with a copy of its text. */
static struct value *value_new(struct tri_g *g, json_type type, const char *text, size_t length)
{
    struct value *value = need(tri_new(g, &value_type));
    TRI_ROOTS(g, &value);
    value->type = type;
    value->length = length;
    if (text)
        tri_store(g, &value->text, text_new(g, text, length));
    else if (length)
        tri_store(g, &value->members, need(tri_new_array(g, &member_type, length)));
    return value;
}

static struct value *load(struct tri_g *g, json_t *json)
{
    size_t length = json_string_length(json) + json_array_size(json) + json_object_size(json);
    struct value *value = value_new(g, json_typeof(json), json_string_value(json), length);
    TRI_ROOTS(g, &value);
    value->number = json_number_value(json);

    void *field = json_object_iter(json);
    for (size_t i = 0; value->members && i < length; i++) {
        struct member *member = &value->members[i];
        json_t *child = field ? json_object_iter_value(field) : json_array_get(json, i);
        tri_store(g, &member->value, load(g, child));
        if (field) {
            const char *key = json_object_iter_key(field);
            tri_store(g, &member->key, text_new(g, key, strlen(key)));
            field = json_object_iter_next(json, field);
        }
    }
    return value;
}

/* ---- Queries and edits. The caller's roots keep the values that these are given. ---- */

struct census {
    int64_t values, depth;
    double sum;
};

static void count(struct tri_g *g, const struct value *value, int64_t depth, struct census *census)
{
    tri_poll(g);
    census->values++;
    census->sum += value->number;
    if (depth > census->depth)
        census->depth = depth;
    for (size_t i = 0; value->members && i < value->length; i++)
        count(g, value->members[i].value, depth + 1, census);
}

/* Keys never change, so the copy shares them. */
static struct value *copy(struct tri_g *g, const struct value *original)
{
    struct value *value = value_new(g, original->type, original->text, original->length);
    TRI_ROOTS(g, &value);
    value->number = original->number;
    for (size_t i = 0; value->members && i < value->length; i++) {
        tri_store(g, &value->members[i].key, original->members[i].key);
        tri_store(g, &value->members[i].value, copy(g, original->members[i].value));
    }
    return value;
}

/* Follows a random path to a leaf and replaces it. Returns whether it was a number, and so grew. */
static bool edit(struct tri_g *g, struct value *value, uint64_t *random)
{
    struct member *member = nullptr;
    while (value->members) {
        member = &value->members[next_random(random) % value->length];
        value = member->value;
    }
    if (!member)
        return false;
    value = copy(g, value);
    bool is_number = value->type == JSON_REAL || value->type == JSON_INTEGER;
    value->number += is_number;
    tri_store(g, &member->value, value);
    return is_number;
}

static void run(struct tri_g *g, [[maybe_unused]] int64_t size)
{
    struct value *document = load(g, source);
    TRI_ROOTS(g, &document);
    tri_note(tri_heap_of(g), "The document is loaded.");

    struct census census;
    int64_t increments = 0;
    uint64_t random = 0;
    for (int round = 0;; round++) {
        census = (struct census){};
        count(g, document, 1, &census);
        if (round == ROUNDS)
            break;
        /* Each round edits a new version, and the one before becomes garbage. */
        document = copy(g, document);
        for (int64_t i = 0; i < census.values; i += VALUES_AN_EDIT)
            increments += edit(g, document, &random);
    }
    tri_collect(g);
    struct tri_stats stats = stats_of(g);
    printf("values=%" PRId64 " depth=%" PRId64 " sum=%.15g increments=%" PRId64 " objects=%" PRIu64
           " cycles=%" PRIu64 "\n",
           census.values, census.depth, census.sum, increments, stats.marked_objects, stats.cycles);
}

/* ---- The source ---- */

static json_t *make_up(int64_t records)
{
    json_t *orders = need(json_array());
    for (json_int_t id = 0; id < records; id++) {
        json_t *order = json_pack("{sI ss s[{ss si} {ss si}]}", "id", id, "status", "shipped",
                                  "items", "name", "tea", "count", 2, "name", "cup", "count", 1);
        if (json_array_append_new(orders, order) != 0)
            out_of_memory();
    }
    return orders;
}

static void skip_byte_order_mark(FILE *file)
{
    const char *mark = "\xEF\xBB\xBF";
    int byte = EOF;
    while (*mark && (byte = getc(file)) == (unsigned char)*mark)
        mark++;
    if (*mark && byte != EOF)
        ungetc(byte, file);
}

static json_t *read_file(const char *path)
{
    FILE *file = fopen(path, "r");
    if (file)
        skip_byte_order_mark(file);
    if (!file || ferror(file)) {
        fprintf(stderr, "json: %s: %s\n", path, strerror(errno));
        exit(2);
    }
    json_error_t error;
    json_t *json =
        json_loadf(file, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    fclose(file);
    if (!json) {
        fprintf(stderr, "json: %s:%d:%d: %s\n", path, error.line, error.column, error.text);
        exit(2);
    }
    return json;
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "a file or the number of records",
        .stack_size = 2 << 20, /* for the 2048 levels that Jansson accepts */
    };
    const char *argument = argc > 1 ? argv[1] : "50000";
    if (argc > 2)
        return workload_main(&workload, argc, argv);
    source = argument[strspn(argument, "0123456789")]
                 ? read_file(argument)
                 : make_up(parse_count(argument, "the number of records", INT32_MAX));
    int status = workload_main(&workload, 1, argv);
    json_decref(source);
    return status;
}
