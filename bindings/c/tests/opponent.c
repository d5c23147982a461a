// The opponent draws with itself when it is perfect, varies its games, and can lose when it is not.

#include "check.h"

// Returns the winner, and leaves the last board in `end`.
static int game(const retrotab_table *table, retrotab_opponent *x, retrotab_opponent *o, char *end) {
    retrotab_position board;
    retrotab_move move;
    retrotab_outcome outcome;
    retrotab_status status;
    OK(retrotab_start(table, &board));
    while (!(status = retrotab_choose_move(table, &board, board.to_move == RETROTAB_X ? x : o, &move)))
        OK(retrotab_play(table, &board, move.row, move.column));
    CHECK(status == RETROTAB_GAME_OVER);
    OK(retrotab_format(table, &board, end, RETROTAB_MAX_TEXT));
    OK(retrotab_value(table, &board, &outcome));
    return outcome.winner;
}

int main(void) {
    retrotab_table *table;
    OK(retrotab_open("tables/tictactoe-classic.rtab", &table));
    retrotab_opponent perfect = {RETROTAB_PERFECT, 1}, easy = {RETROTAB_EASY, 1};
    char first[RETROTAB_MAX_TEXT], end[RETROTAB_MAX_TEXT];
    int others = 0, wins = 0;
    CHECK(game(table, &perfect, &perfect, first) == RETROTAB_NONE);
    for (int round = 0; round < 20; round++) {
        CHECK(game(table, &perfect, &perfect, end) == RETROTAB_NONE);
        others += strcmp(first, end) != 0;
        int winner = game(table, &perfect, &easy, end);
        CHECK(winner != RETROTAB_O);
        wins += winner == RETROTAB_X;
    }
    CHECK(others > 0 && wins > 0);

    perfect.seed = 1;
    game(table, &perfect, &perfect, end);
    SAME_TEXT(end, first);

    retrotab_position board;
    retrotab_move move;
    retrotab_opponent unset = {0, 0};
    OK(retrotab_start(table, &board));
    FAILS(retrotab_choose_move(table, &board, &unset, &move), RETROTAB_BAD_ARGUMENT, "level");
    FAILS(retrotab_choose_move(table, &board, NULL, &move), RETROTAB_BAD_ARGUMENT, "null");
    retrotab_close(table);
}
