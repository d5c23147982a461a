/* A game in C, as a WebAssembly module that retrotab can solve and a table can carry.
 * docs/modules.md specifies the interface, and examples/wythoff.c is a whole game.
 *
 * Include this in one file, define retrotab_answer there, and compile it with:
 *
 *   clang --target=wasm32 -O2 -mbulk-memory -nostdlib -Wl,--no-entry game.c -o game.wasm
 */

#ifndef RETROTAB_GAME_H
#define RETROTAB_GAME_H

#include <stdbool.h>
#include <stdint.h>

#define RETROTAB_INTERFACE_VERSION 1

/* The most 64-bit words in an answer. A longer one traps. */
#ifndef RETROTAB_ANSWER_WORDS
#define RETROTAB_ANSWER_WORDS 65536
#endif

/* What the host can ask. A game may answer those marked optional with nothing. */
typedef enum {
    RETROTAB_DESCRIBE = 0,
    RETROTAB_CONFIGURE = 1, /* optional */
    RETROTAB_START = 2,
    RETROTAB_STARTS = 3, /* optional */
    RETROTAB_POSITION = 4,
    RETROTAB_SUCCESSORS = 5,
    RETROTAB_EXPAND = 6, /* optional */
    RETROTAB_DIGEST = 7, /* optional */
    RETROTAB_PARSE = 8,  /* optional */
    RETROTAB_PRINT = 9,
    RETROTAB_DRAW = 10, /* optional */
    RETROTAB_LABELS = 11,
    RETROTAB_DIAGRAM = 12, /* optional */
    RETROTAB_FAILURE = 13, /* optional */
} retrotab_question;

/* The scorings. */
enum { RETROTAB_UNSTATED, RETROTAB_OUTCOME, RETROTAB_SUM, RETROTAB_PUZZLE, RETROTAB_EXPECTED };

/* How a diagram's points look, and whose piece stands on one. */
enum { RETROTAB_SQUARES, RETROTAB_HOLES, RETROTAB_DOTS };
enum { RETROTAB_NOBODYS, RETROTAB_FIRSTS, RETROTAB_SECONDS };

/* What happens next in a position. */
typedef enum { RETROTAB_CHOICE, RETROTAB_CHANCE, RETROTAB_FINISHED, RETROTAB_GOAL } retrotab_kind;

/* All that the solver knows of a position. */
typedef struct {
    uint64_t key;
    uint64_t key_high; /* 0 unless the game declares wide keys */
    uint64_t tier;
    int64_t result; /* from the first player's side; 0 unless it is finished or a goal */
    retrotab_kind kind;
    bool second_moves;
    bool is_transient;
} retrotab_node;

/* The game. It answers a question, whose input has `len` bytes, with the retrotab_put functions. */
static void retrotab_answer(retrotab_question question, const void *input, uint32_t len);

static uint64_t retrotab_input_words[8192];
static uint64_t retrotab_answer_words[RETROTAB_ANSWER_WORDS];
static uint32_t retrotab_answer_len;

static inline void retrotab_put_word(uint64_t word) {
    if (retrotab_answer_len == RETROTAB_ANSWER_WORDS) __builtin_trap();
    retrotab_answer_words[retrotab_answer_len++] = word;
}

static inline void retrotab_put_bytes(const void *bytes, uint32_t len) {
    retrotab_put_word(len);
    uint64_t *first = retrotab_answer_words + retrotab_answer_len;
    for (uint32_t at = 0; at < len; at += 8) retrotab_put_word(0);
    __builtin_memcpy(first, bytes, len);
}

/* A text in UTF-8 that ends with a zero byte. */
__attribute__((no_builtin("strlen"))) static inline void retrotab_put_text(const char *text) {
    uint32_t len = 0;
    while (text[len]) len++;
    retrotab_put_bytes(text, len);
}

static inline void retrotab_put_node(retrotab_node node) {
    retrotab_put_word(node.key);
    retrotab_put_word(node.key_high);
    retrotab_put_word(node.tier);
    retrotab_put_word((uint64_t)node.result);
    retrotab_put_word(node.kind | node.second_moves << 2 | node.is_transient << 3);
}

/* A position: its node, and the bytes that later questions about it will have as their input. */
static inline void retrotab_put_position(retrotab_node node, const void *state, uint32_t len) {
    retrotab_put_node(node);
    retrotab_put_bytes(state, len);
}

__attribute__((export_name("retrotab_version"))) uint32_t retrotab_version(void) {
    return RETROTAB_INTERFACE_VERSION;
}

__attribute__((export_name("retrotab_input"))) void *retrotab_input(void) {
    return retrotab_input_words;
}

__attribute__((export_name("retrotab_ask"))) uint64_t retrotab_ask(uint32_t question, uint32_t len) {
    retrotab_answer_len = 0;
    retrotab_answer((retrotab_question)question, retrotab_input_words, len);
    return (uint64_t)(8 * retrotab_answer_len) << 32 | (uintptr_t)retrotab_answer_words;
}

#endif
