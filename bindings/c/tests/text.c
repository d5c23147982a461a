// A table that carries its rules is played by text alone. Tapatan and Connect Four on 5x4 are draws.

#include "check.h"

// Plays a game of at most 60 moves, and returns its value at the end.
static int64_t game(const retrotab_table *table, retrotab_opponent players[2]) {
    char position[512] = "start";
    for (int ply = 0;; ply++) {
        retrotab_state *state;
        retrotab_named_moves *chosen;
        OK(retrotab_text_state(table, position, &state));
        int64_t value = state->value.number;
        retrotab_opponent *mover = &players[state->to_move == RETROTAB_SECOND];
        bool is_over = state->is_over;
        retrotab_free_state(state);
        retrotab_status status = retrotab_text_choose_move(table, position, mover, &chosen);
        CHECK(status == (is_over ? RETROTAB_GAME_OVER : RETROTAB_OK));
        if (!is_over)
            snprintf(position, sizeof position, "%s", chosen->moves[0].next);
        retrotab_free_moves(chosen);
        if (is_over || ply == 60)
            return value;
    }
}

int main(void) {
    retrotab_table *table;
    retrotab_state *state;
    retrotab_named_moves *list;
    const retrotab_description *description;
    OK(retrotab_open("tables/tapatan.rtab", &table));
    OK(retrotab_describe(table, &description));
    SAME_TEXT(description->scoring, "outcome");

    // X has two in the top row, and wins by taking the third point.
    OK(retrotab_text_state(table, "a1 a2 b1 b2", &state));
    SAME_TEXT(state->text, "XX./OO./...:x");
    CHECK(strchr(state->drawing, '\n') && !state->is_over && !state->is_throw);
    CHECK(state->value.winner == RETROTAB_FIRST && state->value.plies == 1 && state->expected == 1);
    OK(retrotab_text_moves(table, state->text, &list));
    CHECK(list->count == 5 && list->moves[0].best && !list->moves[1].best);
    SAME_TEXT(list->moves[0].name, "c1");
    SAME_TEXT(list->moves[0].next, "XXX/OO./...:o");
    retrotab_free_moves(list);
    OK(retrotab_text_best_line(table, state->text, SIZE_MAX, &list));
    CHECK(list->count == 1);
    retrotab_free_moves(list);
    retrotab_free_state(state);

    FAILS(retrotab_text_state(table, "a1 a1", &state), RETROTAB_BAD_POSITION, "legal moves are b1");
    FAILS(retrotab_text_moves(table, NULL, &list), RETROTAB_BAD_ARGUMENT, "null");
    CHECK(!state && !list);
    OK(retrotab_prove(table));
    retrotab_close(table);

    OK(retrotab_open("tables/connect-four-5x4.rtab", &table));
    retrotab_opponent perfect[2] = {{RETROTAB_PERFECT, 1}, {RETROTAB_PERFECT, 2}};
    CHECK(game(table, perfect) == 0);
    retrotab_close(table);

    OK(retrotab_open("tables/staircase-sample.rtab", &table));
    OK(retrotab_text_state(table, "start", &state));
    CHECK(state->value.number == 2);
    retrotab_free_state(state);
    OK(retrotab_prove(table));
    retrotab_close(table);

    OK(retrotab_open("tests/frozen/v2/tapatan-fast.rtab", &table));
    FAILS(retrotab_text_state(table, "start", &state), RETROTAB_WRONG_GAME, "does not carry");
    retrotab_close(table);
}
