// retrotab: constant-time lookups in the tables of solved games.
//
// - A function that can fail returns a status, and retrotab_message() says why in words.
// - A null pointer is RETROTAB_BAD_ARGUMENT, unless it is an array of no elements. Any other
//   pointer must be valid for its type and length, and an output must overlap no other argument.
// - Every probe tests the checksum of what it reads: damage is an error, never a wrong answer.
// - Any number of threads may use one table at once, until one of them closes it.
// - Rows and columns count from 0. Values are from the side of O or the first player.
// - The calls named retrotab_text_ serve any table that is built in or carries its rules. Leave what
//   they give you as it is, and free it when you are done.
// - Later releases only add: functions, statuses, and fields at the end of retrotab_description.

#ifndef RETROTAB_H
#define RETROTAB_H

// Made by cbindgen from src/; do not edit.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An empty cell, or no winner.
#define RETROTAB_NONE 0

// The side that maximises on a board.
#define RETROTAB_O 1

// The side that minimises on a board.
#define RETROTAB_X -1

// The side that maximises on a staircase.
#define RETROTAB_FIRST 1

// The side that minimises on a staircase.
#define RETROTAB_SECOND -1

// Room for the text of any position, and its final zero.
#define RETROTAB_MAX_TEXT 192

// Room for the moves of any position.
#define RETROTAB_MAX_MOVES 32

// Room for the best line from any position.
#define RETROTAB_MAX_LINE 1024

// The level that sees its own move, and little more.
#define RETROTAB_EASY 1

// The level that sees your reply too.
#define RETROTAB_MEDIUM 2

// The level that misses only deep wins and threats.
#define RETROTAB_HARD 3

// The level that never gives up value, and leaves you the most ways to.
#define RETROTAB_PERFECT 4

// How a call ended. Take any number that is not listed here for a failure.
enum retrotab_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It succeeded.
  RETROTAB_OK = 0,
  // A pointer is null, a length is more than memory holds, or a level is unknown.
  RETROTAB_BAD_ARGUMENT = 1,
  // The file could not be opened or read.
  RETROTAB_IO_ERROR = 2,
  // The file is empty or of another kind.
  RETROTAB_NOT_A_TABLE = 3,
  // The table needs a later release, or the call needs a feature that was left out.
  RETROTAB_UNSUPPORTED = 4,
  // The table is truncated, extended or changed.
  RETROTAB_DAMAGED = 5,
  // The table's game is not one that the call is for. It can still be described and verified.
  RETROTAB_WRONG_GAME = 6,
  // The position is malformed, breaks a rule, or is not one that the table holds.
  RETROTAB_BAD_POSITION = 7,
  // The rules do not allow that move.
  RETROTAB_ILLEGAL_MOVE = 8,
  // There is no best move, because the game is over.
  RETROTAB_GAME_OVER = 9,
  // The answer is longer than the caller's array.
  RETROTAB_BUFFER_TOO_SMALL = 10,
  // A fault in the library.
  RETROTAB_INTERNAL_ERROR = 11,
  // The rules that the table carries trapped, ran too long or gave nonsense.
  RETROTAB_RULES_FAILED = 12,
  // The proof found a value that does not follow from the rules.
  RETROTAB_WRONG_VALUE = 13,
  // There was not enough memory for the proof.
  RETROTAB_OUT_OF_MEMORY = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum retrotab_status retrotab_status;
#else
typedef int32_t retrotab_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An open table.
typedef struct retrotab_table retrotab_table;

// A table's game and file. The table owns it, and all that it points to.
typedef struct retrotab_description {
  // "tictactoe", "staircase", or the name of a game that is not built in.
  const char *game;
  // "difference", "classic" or "misere"; empty unless the game is tic-tac-toe.
  const char *rule;
  // "fast", "small" or "tiny". Later releases may add others.
  const char *encoding;
  // A staircase's matrix A, row by row; null for any other game.
  const int64_t *first_scores;
  // A staircase's matrix B, row by row; null for any other game.
  const int64_t *second_scores;
  // The number of positions that the index covers.
  uint64_t positions;
  // The length of the file.
  uint64_t bytes;
  // The height of the grid; 0 if the game is not built in.
  uint32_t rows;
  // The width of the grid; 0 if the game is not built in.
  uint32_t columns;
  // The cells in a line; 0 unless the game is tic-tac-toe.
  uint32_t line;
  // The version of the file's format.
  uint32_t format_version;
  // "outcome", "sum", "puzzle" or "expected"; empty unless the game was solved from its rules.
  const char *scoring;
  // A proven bound on the error of every value. It is 0 unless the scoring is "expected".
  double error;
} retrotab_description;

// A position of a built-in game. Fill it in, copy it and compare it as you like: every call checks it.
typedef struct retrotab_position {
  // RETROTAB_O or RETROTAB_X on a board. On a staircase the library sets it to RETROTAB_FIRST
  // or RETROTAB_SECOND and never reads it, since the taken cells say who moves.
  int8_t to_move;
  // A board's cells in reading order, each RETROTAB_O, RETROTAB_X or RETROTAB_NONE; or a
  // staircase's row lengths from the top. Zeros fill the rest.
  int8_t grid[63];
} retrotab_position;

// The result of perfect play.
typedef struct retrotab_outcome {
  // Under `difference`, O's lines minus X's at the end. Under `classic` and `misere`, 1 if O
  // wins, -1 if X wins and 0 for a draw. On a staircase, the difference still to be scored.
  // Other games are like `classic` if they are won or lost, and otherwise like a staircase.
  int64_t number;
  // Under `classic` and `misere`, the moves left, counting both sides'. Otherwise -1.
  int32_t plies;
  // Under `classic` and `misere`, RETROTAB_O or RETROTAB_X if one wins. Otherwise RETROTAB_NONE.
  int32_t winner;
} retrotab_outcome;

// A legal move and what it is worth.
typedef struct retrotab_move {
  // The value of the position if this move is played, the move's own score included.
  struct retrotab_outcome value;
  // What the move itself adds to the result: on a staircase, the cell's A or minus its B.
  int64_t score;
  // The row of the cell taken.
  uint32_t row;
  // The column of the cell taken.
  uint32_t column;
  // Whether no other move is better for the mover.
  bool best;
} retrotab_move;

// An opponent. Fill it in yourself: the same seed and positions give the same moves.
typedef struct retrotab_opponent {
  // RETROTAB_EASY, RETROTAB_MEDIUM, RETROTAB_HARD or RETROTAB_PERFECT.
  int32_t level;
  // Any number. Each move changes it.
  uint64_t seed;
} retrotab_opponent;

// What there is to know of a position. Free it with retrotab_free_state().
typedef struct retrotab_state {
  // A text that reads back as this position.
  const char *text;
  // A drawing, on any number of lines.
  const char *drawing;
  // The result of perfect play, from the first player's side.
  struct retrotab_outcome value;
  // The same as `value.number`, but with its fraction in a game with dice.
  double expected;
  // RETROTAB_FIRST or RETROTAB_SECOND.
  int32_t to_move;
  // Whether dice are thrown here. Its moves are then the outcomes of the throw.
  bool is_throw;
  // Whether the game is over, or the puzzle is solved.
  bool is_over;
} retrotab_state;

// A move and what it is worth.
typedef struct retrotab_named_move {
  // What people type for it.
  const char *name;
  // The position after it.
  const char *next;
  // The value of the position if this move is played, the move's own score included.
  struct retrotab_outcome value;
  // The same as `value.number`, but with its fraction in a game with dice.
  double expected;
  // How likely it is if it is the outcome of a throw, and otherwise 0.
  double probability;
  // What the move itself adds to the result.
  int64_t score;
  // Whether no other move is better for the mover.
  bool best;
} retrotab_named_move;

// Some moves. Free them with retrotab_free_moves().
typedef struct retrotab_named_moves {
  // The first of them.
  const struct retrotab_named_move *moves;
  // How many there are.
  size_t count;
} retrotab_named_moves;

// An unfinished position of a game that was solved from its rules, as those rules number it.
typedef struct retrotab_key {
  // Its tier; 0 if the game has none.
  uint64_t tier;
  // The low 64 bits of its key.
  uint64_t low;
  // The high 64 bits of its key.
  uint64_t high;
} retrotab_key;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The release of the library, such as "0.1.0".
const char *retrotab_version(void);

// Why the last failed call on this thread failed, in UTF-8; empty if none has. The text lasts
// until this thread's next failure, or its end.
const char *retrotab_message(void);

// Opens a file, in a time that does not grow with the table. On failure `*table` is null.
//
// A file of up to 1 MiB is read. A larger one is mapped and watched: once it is changed in place,
// as `cp` changes it, every probe gives RETROTAB_DAMAGED. Watching costs two system calls for each
// probe or batch, and installs a handler for SIGBUS that passes on every fault but its own.
// Deleting the file, or renaming another over it as `retrotab build` does, changes nothing.
retrotab_status retrotab_open(const char *path, struct retrotab_table **table);

// Reads a whole file into memory and verifies it, after which the file may change. On failure
// `*table` is null.
retrotab_status retrotab_read(const char *path, struct retrotab_table **table);

// Opens bytes at any alignment without copying them, so they must stay as they are until the
// table is closed. On failure `*table` is null.
retrotab_status retrotab_open_bytes(const void *bytes,
                                    size_t length,
                                    struct retrotab_table **table);

// Frees a table. Like `free`, it does nothing with null.
void retrotab_close(struct retrotab_table *table);

// Points `*description` at the table's own, which lasts until the table is closed.
retrotab_status retrotab_describe(const struct retrotab_table *table,
                                  const struct retrotab_description **description);

// Checks every byte against its checksum. The message names the first damaged part.
retrotab_status retrotab_verify(const struct retrotab_table *table);

// Verifies the table, and then proves every value from the game's rules, on all cores. The game
// must be built in, or the table must carry it. This takes about as long as building the table.
retrotab_status retrotab_prove(const struct retrotab_table *table);

// The empty grid, with X or the first player to move.
retrotab_status retrotab_start(const struct retrotab_table *table,
                               struct retrotab_position *position);

// Reads a position such as ".OO/X.O/OXO:x" or "3,1", in the notation or as people write boards.
retrotab_status retrotab_parse(const struct retrotab_table *table,
                               const char *text,
                               struct retrotab_position *position);

// Writes a position in the full notation, with a final zero. RETROTAB_MAX_TEXT is always enough.
retrotab_status retrotab_format(const struct retrotab_table *table,
                                const struct retrotab_position *position,
                                char *text,
                                size_t capacity);

// The side to move takes a cell. On failure the position is unchanged.
retrotab_status retrotab_play(const struct retrotab_table *table,
                              struct retrotab_position *position,
                              uint32_t row,
                              uint32_t column);

// The value of a position.
retrotab_status retrotab_value(const struct retrotab_table *table,
                               const struct retrotab_position *position,
                               struct retrotab_outcome *value);

// The values of `count` positions. On a table larger than the processor's cache this is faster
// than a loop. `*done` is the number of values written: on failure, the index of the position
// that failed.
retrotab_status retrotab_values(const struct retrotab_table *table,
                                const struct retrotab_position *positions,
                                size_t count,
                                struct retrotab_outcome *values,
                                size_t *done);

// Every legal move, best first for the mover; ties go to the top row, then the left column.
// RETROTAB_MAX_MOVES is always enough. If `capacity` is not, the status is
// RETROTAB_BUFFER_TOO_SMALL, the array has the first moves and `*count` is the whole number.
retrotab_status retrotab_moves(const struct retrotab_table *table,
                               const struct retrotab_position *position,
                               struct retrotab_move *moves,
                               size_t capacity,
                               size_t *count);

// The first of retrotab_moves(). If there is none, the status is RETROTAB_GAME_OVER.
retrotab_status retrotab_best_move(const struct retrotab_table *table,
                                   const struct retrotab_position *position,
                                   struct retrotab_move *best);

// The best move of each side in turn, to the end of the game. RETROTAB_MAX_LINE is always
// enough; a short array is treated as in retrotab_moves().
retrotab_status retrotab_best_line(const struct retrotab_table *table,
                                   const struct retrotab_position *position,
                                   struct retrotab_move *moves,
                                   size_t capacity,
                                   size_t *count);

// The opponent's move. If there is none, the status is RETROTAB_GAME_OVER.
retrotab_status retrotab_choose_move(const struct retrotab_table *table,
                                     const struct retrotab_position *position,
                                     struct retrotab_opponent *opponent,
                                     struct retrotab_move *chosen);

// Describes a position. Here and in the calls below, a position is "start", a text that the game
// reads, or the moves from the start. On failure the answer is null.
retrotab_status retrotab_text_state(const struct retrotab_table *table,
                                    const char *position,
                                    struct retrotab_state **state);

// Every legal move, best first for the mover, or every outcome of a throw.
retrotab_status retrotab_text_moves(const struct retrotab_table *table,
                                    const char *position,
                                    struct retrotab_named_moves **moves);

// The best move of each side in turn, up to `most` of them: 1 gives the best move. The line ends
// with the game, at a throw, or where a draw comes round to an earlier position.
retrotab_status retrotab_text_best_line(const struct retrotab_table *table,
                                        const char *position,
                                        size_t most,
                                        struct retrotab_named_moves **moves);

// The opponent's move, as a list of one. At a throw it throws the dice. If there is no move, the
// status is RETROTAB_GAME_OVER.
retrotab_status retrotab_text_choose_move(const struct retrotab_table *table,
                                          const char *position,
                                          struct retrotab_opponent *opponent,
                                          struct retrotab_named_moves **chosen);

// Frees a state and its texts. Like `free`, it does nothing with null.
void retrotab_free_state(struct retrotab_state *state);

// Frees some moves and their texts. Like `free`, it does nothing with null.
void retrotab_free_moves(struct retrotab_named_moves *moves);

// Gives RETROTAB_WRONG_GAME unless the table was solved from rules that have this name and these
// `count` parameters. Call it before you probe by key.
retrotab_status retrotab_expect_rules(const struct retrotab_table *table,
                                      const char *name,
                                      const int64_t *parameters,
                                      size_t count);

// The value of a position from its mover's side. For an `outcome`, `number` is 1, 0 or -1, and
// `plies` is -1 for a draw. For a `sum`, `plies` is -1. `winner` is always RETROTAB_NONE.
//
// A position that is finished, or that play cannot reach, is RETROTAB_BAD_POSITION. So is any
// position of a `tiny` table, which has no keys and so cannot tell.
retrotab_status retrotab_value_by_key(const struct retrotab_table *table,
                                      const struct retrotab_key *key,
                                      struct retrotab_outcome *value);

// The same in either encoding, on your word that play from the start has led to the position and
// that it is unfinished. For any other, a `tiny` table may answer with noise.
retrotab_status retrotab_value_by_reached_key(const struct retrotab_table *table,
                                              const struct retrotab_key *key,
                                              struct retrotab_outcome *value);

// The expected value of a stored position of a game with dice, from its mover's side. `is_reached`
// gives your word, as in retrotab_value_by_reached_key().
retrotab_status retrotab_expected_by_key(const struct retrotab_table *table,
                                         const struct retrotab_key *key,
                                         bool is_reached,
                                         double *value);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RETROTAB_H */
