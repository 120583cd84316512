/* lessons/language/parser.h: what the parts of the parser share. */
#pragma once

#include "lessons/language/tokens.h"

struct parser {
    struct tokens tokens;
    struct tri_scenario *scenario;
    unsigned nesting;
    bool collects;                 /* some goroutine says gc */
    uint64_t globals_set;          /* by set-up so far */
    struct routine *routine;       /* being read */
    const struct token *statement; /* the first token of the one being read */
    bool in_set_up;                /* names are objects, not stack slots */
};

/* names.c: the tables of names. */

bool is_nil(const struct token *token);
bool find_name(const GPtrArray *names, const char *name, unsigned *index);
bool find_object(const struct tri_scenario *scenario, const char *name, unsigned *index);
bool find_goroutine(const struct tri_scenario *scenario, const char *name, unsigned *index);

/* Whether a word is P0, sweeper, finalizer or the like. */
bool find_collector_mover(const char *word, struct mover *mover);

/* Takes a word that is free to be a name. */
const struct token *parse_name(struct parser *parser, const char *what, const char *hint);

unsigned add_global(struct parser *parser, const struct token *name);
unsigned add_slot(struct parser *parser, const struct token *name);
unsigned add_field(struct parser *parser, const struct token *name);
unsigned add_object(struct parser *parser, const char *name, struct position at);
unsigned add_routine(struct parser *parser, const char *name, struct position at);

/* The object of this name in the heap block, which naming it creates. */
unsigned add_heap_object(struct parser *parser, const struct token *name);

/* code.c: the heap block and the goroutines. */

void parse_heap(struct parser *parser);
void parse_global(struct parser *parser);
void parse_goroutine(struct parser *parser);

/* cues.c: the schedule, expectations and the goal, read once all names are known. */

void parse_schedule(struct parser *parser);
void parse_expectation(struct parser *parser);
void parse_goal(struct parser *parser);

/* settings.c */

bool is_setting(const struct token *token);
void parse_setting(struct parser *parser);
int64_t parse_safeguards(struct parser *parser);

/* finish.c: what can be settled only when all code has been read. */

void finish_code(struct parser *parser);

/* file.c */

bool parse_scenario(struct tri_scenario *scenario, GError **error);
