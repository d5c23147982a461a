// A C program written against the released header. See README.md before you edit it.

#include <assert.h>
#include <string.h>

#include "retrotab.h"

// Two rows of four, three in a line.
static void board(void) {
    retrotab_table *table;
    assert(retrotab_open("tests/frozen/v1/classic-2x4-fast.rtab", &table) == RETROTAB_OK);
    const retrotab_description *about;
    assert(retrotab_describe(table, &about) == RETROTAB_OK);
    assert(!strcmp(about->game, "tictactoe") && !strcmp(about->rule, "classic"));
    assert(!strcmp(about->encoding, "fast") && !about->first_scores);
    assert(about->rows == 2 && about->columns == 4 && about->line == 3);
    assert(about->format_version == 1 && about->positions == 2 * 6561);

    retrotab_position at = {RETROTAB_X, {RETROTAB_X, RETROTAB_X, 0, 0, RETROTAB_O, RETROTAB_O}};
    retrotab_move moves[RETROTAB_MAX_MOVES];
    size_t count;
    assert(retrotab_moves(table, &at, moves, 1, &count) == RETROTAB_BUFFER_TOO_SMALL && count == 4);
    assert(retrotab_moves(table, &at, moves, RETROTAB_MAX_MOVES, &count) == RETROTAB_OK);
    assert(moves[0].row == 0 && moves[0].column == 2 && moves[0].best && !moves[1].best);
    assert(moves[0].value.number == -1 && moves[0].value.plies == 1);
    assert(moves[0].value.winner == RETROTAB_X && moves[3].value.winner == RETROTAB_O);

    char text[RETROTAB_MAX_TEXT];
    assert(retrotab_play(table, &at, 0, 0) == RETROTAB_ILLEGAL_MOVE);
    assert(retrotab_play(table, &at, 0, 2) == RETROTAB_OK);
    assert(retrotab_format(table, &at, text, sizeof text) == RETROTAB_OK);
    assert(!strcmp(text, "XXX./OO..:o"));
    assert(retrotab_best_move(table, &at, moves) == RETROTAB_GAME_OVER);
    assert(retrotab_parse(table, "XX/OO", &at) == RETROTAB_BAD_POSITION && *retrotab_message());
    retrotab_close(table);
}

static void staircase(void) {
    retrotab_table *table;
    assert(retrotab_read("tables/staircase-sample.rtab", &table) == RETROTAB_OK);
    retrotab_position at[3] = {{0, {9}}, {0, {2, 0}}, {0, {1, 2}}};
    assert(retrotab_start(table, &at[0]) == RETROTAB_OK && at[0].to_move == RETROTAB_FIRST);
    retrotab_outcome values[3];
    size_t count;
    assert(retrotab_values(table, at, 3, values, &count) == RETROTAB_BAD_POSITION && count == 2);
    assert(values[0].number == 2 && values[1].number == 7 && values[1].plies == -1);

    retrotab_move line[RETROTAB_MAX_LINE];
    assert(retrotab_best_line(table, &at[1], line, RETROTAB_MAX_LINE, &count) == RETROTAB_OK);
    assert(count == 4 && line[0].row == 1 && line[0].score == 9 && line[1].score == -2);
    assert(retrotab_value(table, &at[1], NULL) == RETROTAB_BAD_ARGUMENT);
    retrotab_close(table);
}

static void refusals(void) {
    retrotab_table *table;
    assert(retrotab_open("tests/frozen/v1/none.rtab", &table) == RETROTAB_IO_ERROR && !table);
    assert(retrotab_open_bytes("no table", 8, &table) == RETROTAB_NOT_A_TABLE);
    assert(retrotab_open("tests/frozen/v1/dots-and-boxes-2x2-fast.rtab", &table) == RETROTAB_OK);
    retrotab_position at;
    assert(retrotab_verify(table) == RETROTAB_OK);
    assert(retrotab_start(table, &at) == RETROTAB_WRONG_GAME);
    retrotab_close(table);
}

static void opponent(void) {
    retrotab_table *table;
    assert(retrotab_open("tables/tictactoe-classic.rtab", &table) == RETROTAB_OK);
    retrotab_position at = {RETROTAB_O, {RETROTAB_X, RETROTAB_X, 0, 0, RETROTAB_O}};
    retrotab_opponent it = {RETROTAB_MEDIUM, 7};
    retrotab_move chosen;
    assert(retrotab_choose_move(table, &at, &it, &chosen) == RETROTAB_OK);
    assert(chosen.row == 0 && chosen.column == 2 && it.seed != 7);
    retrotab_close(table);
}

// In Tapatan, the side that faces a first piece in the centre loses.
static void by_key(const char *path, retrotab_status of_any_key) {
    retrotab_table *table;
    retrotab_outcome value;
    retrotab_key centre = {.tier = 0, .low = 16, .high = 0};
    assert(retrotab_open(path, &table) == RETROTAB_OK);
    assert(retrotab_expect_rules(table, "tapatan", NULL, 0) == RETROTAB_OK);
    assert(retrotab_expect_rules(table, "kalah", NULL, 0) == RETROTAB_WRONG_GAME);
    assert(retrotab_value_by_key(table, &centre, &value) == of_any_key);
    assert(retrotab_value_by_reached_key(table, &centre, &value) == RETROTAB_OK);
    assert(value.number == -1 && value.plies > 0 && value.winner == RETROTAB_NONE);
    retrotab_close(table);
}

int main(void) {
    assert(strchr(retrotab_version(), '.'));
    board();
    staircase();
    refusals();
    opponent();
    by_key("tests/frozen/v2/tapatan-fast.rtab", RETROTAB_OK);
    by_key("tests/frozen/v2/tapatan-tiny.rtab", RETROTAB_BAD_POSITION);
    return 0;
}
