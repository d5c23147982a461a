// A host with its own rules, probing by key.

#include "check.h"

#define FROZEN(name) "tests/frozen/v2/" name ".rtab"

// Tapatan's key after the first piece is that piece's bit. The published results are a win for the
// centre, a draw for a corner and a loss for an edge, and the other side is now to move.
static void tapatan_has_its_published_openings(const char *path, bool has_keys) {
    const int64_t replies[9] = {0, 1, 0, 1, -1, 1, 0, 1, 0};
    retrotab_table *table;
    retrotab_outcome start, value;
    OK(retrotab_open(path, &table));
    OK(retrotab_expect_rules(table, "tapatan", NULL, 0));
    OK(retrotab_value_by_reached_key(table, &(retrotab_key){0, 0, 0}, &start));
    for (int point = 0; point < 9; point++) {
        retrotab_key key = {0, UINT64_C(1) << point, 0};
        if (has_keys) {
            OK(retrotab_value_by_key(table, &key, &value));
        } else {
            FAILS(retrotab_value_by_key(table, &key, &value), RETROTAB_BAD_POSITION, "no keys");
            OK(retrotab_value_by_reached_key(table, &key, &value));
        }
        CHECK(value.number == replies[point] && value.winner == RETROTAB_NONE);
        CHECK((value.plies == -1) == (value.number == 0));
        CHECK(point != 4 || (start.number == 1 && start.plies == value.plies + 1));
    }
    retrotab_close(table);
}

// A chain of 33,100 positions in which each move scores 1, so that the even ones are worth 1.
static void keys_have_128_bits_and_a_tier(void) {
    const int64_t length = 33100, shorter = 33099;
    retrotab_key key = {0, UINT64_C(0x649FCCF645000040), UINT64_C(0x051FC65DA44385DF)};
    retrotab_table *table;
    retrotab_outcome value;
    OK(retrotab_open(FROZEN("chain-fast"), &table));
    OK(retrotab_expect_rules(table, "graph", &length, 1));
    FAILS(retrotab_expect_rules(table, "graph", &shorter, 1), RETROTAB_WRONG_GAME, "other rules");
    FAILS(retrotab_expect_rules(table, "chain", &length, 1), RETROTAB_WRONG_GAME, "other rules");
    OK(retrotab_value_by_key(table, &key, &value));
    CHECK(value.number == 1 && value.plies == -1);
    key.tier = 1;
    FAILS(retrotab_value_by_key(table, &key, &value), RETROTAB_BAD_POSITION, "not in the table");
    key.tier = key.high = 0;
    FAILS(retrotab_value_by_key(table, &key, &value), RETROTAB_BAD_POSITION, "not in the table");
    FAILS(retrotab_value_by_key(table, NULL, &value), RETROTAB_BAD_ARGUMENT, "key is null");
    FAILS(retrotab_expect_rules(table, NULL, NULL, 0), RETROTAB_BAD_ARGUMENT, "name is null");
    retrotab_close(table);
}

static void a_built_in_game_has_no_keys(void) {
    retrotab_table *table;
    retrotab_outcome value;
    OK(retrotab_open("tables/tictactoe.rtab", &table));
    FAILS(retrotab_value_by_key(table, &(retrotab_key){0, 0, 0}, &value), RETROTAB_WRONG_GAME,
          "tictactoe");
    retrotab_close(table);
}

int main(void) {
    tapatan_has_its_published_openings(FROZEN("tapatan-fast"), true);
    tapatan_has_its_published_openings(FROZEN("tapatan-tiny"), false);
    keys_have_128_bits_and_a_tier();
    a_built_in_game_has_no_keys();
    puts("probes by key are right");
}
