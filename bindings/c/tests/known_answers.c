// Every row of tests/known-answers.tsv, through each way of opening a table.

#include <inttypes.h>

#include "check.h"

enum { TABLE, POSITION, TO_MOVE, VALUE, PLIES, MOVES, LINE, ERROR, FIELDS };
enum { LONGEST_ROW = 4096, BATCH = 150 };

#define APPEND(text, ...) snprintf(text + strlen(text), LONGEST_ROW - strlen(text), __VA_ARGS__)

static void append_outcome(char *text, retrotab_outcome value) {
    CHECK(value.winner == (value.plies == -1 ? RETROTAB_NONE : value.number));
    APPEND(text, "%" PRId64 ",", value.number);
    if (value.plies == -1)
        APPEND(text, "-");
    else
        APPEND(text, "%" PRId32, value.plies);
}

static void append_move(char *text, retrotab_move move) {
    APPEND(text, "%s%" PRIu32 ",%" PRIu32 ",", *text ? " " : "", move.row, move.column);
    append_outcome(text, move.value);
    APPEND(text, ",%d", move.best);
}

static void check_values(const retrotab_table *table, retrotab_position position, char **row) {
    retrotab_position positions[BATCH];
    retrotab_outcome values[BATCH + 1];
    size_t done;
    for (size_t at = 0; at < BATCH; at++)
        positions[at] = position;
    OK(retrotab_values(table, positions, BATCH, values, &done));
    CHECK(done == BATCH);
    OK(retrotab_value(table, &position, &values[BATCH]));

    char expected[LONGEST_ROW] = "";
    APPEND(expected, "%s,%s", row[VALUE], row[PLIES]);
    for (size_t at = 0; at <= BATCH; at++) {
        char found[LONGEST_ROW];
        *found = 0;
        append_outcome(found, values[at]);
        SAME_TEXT(found, expected);
    }
}

static void check_moves(const retrotab_table *table, retrotab_position position, char **row) {
    retrotab_move moves[RETROTAB_MAX_MOVES], best;
    size_t count;
    char found[LONGEST_ROW] = "", found_best[LONGEST_ROW] = "";
    OK(retrotab_moves(table, &position, moves, RETROTAB_MAX_MOVES, &count));
    for (size_t at = 0; at < count; at++)
        append_move(found, moves[at]);
    SAME_TEXT(count ? found : "-", row[MOVES]);

    if (count == 0) {
        FAILS(retrotab_best_move(table, &position, &best), RETROTAB_GAME_OVER, "game is over");
        return;
    }
    OK(retrotab_best_move(table, &position, &best));
    append_move(found_best, best);
    SAME_TEXT(found_best, strtok(found, " "));
}

// Played out, the line must end the game, and its scores must add up to the value.
static void check_line(const retrotab_table *table, retrotab_position position, char **row) {
    retrotab_move line[RETROTAB_MAX_LINE];
    retrotab_outcome end;
    size_t count;
    int64_t total = 0;
    char found[LONGEST_ROW] = "";
    OK(retrotab_best_line(table, &position, line, RETROTAB_MAX_LINE, &count));
    for (size_t ply = 0; ply < count; ply++) {
        APPEND(found, "%s%" PRIu32 ",%" PRIu32, ply ? " " : "", line[ply].row, line[ply].column);
        OK(retrotab_play(table, &position, line[ply].row, line[ply].column));
        total += line[ply].score;
    }
    SAME_TEXT(count ? found : "-", row[LINE]);
    OK(retrotab_moves(table, &position, NULL, 0, &count));
    OK(retrotab_value(table, &position, &end));
    CHECK(total + end.number == atoll(row[VALUE]));
}

static void check_row_and_close(retrotab_table *table, char **row) {
    retrotab_position position;
    char text[RETROTAB_MAX_TEXT];
    if (strcmp(row[ERROR], "-") != 0) {
        FAILS(retrotab_parse(table, row[POSITION], &position), RETROTAB_BAD_POSITION, row[ERROR]);
    } else {
        OK(retrotab_parse(table, row[POSITION], &position));
        OK(retrotab_format(table, &position, text, sizeof text));
        SAME_TEXT(text, row[POSITION]);
        bool maximises = !strcmp(row[TO_MOVE], "O") || !strcmp(row[TO_MOVE], "first");
        CHECK(position.to_move == (maximises ? 1 : -1));
        check_values(table, position, row);
        check_moves(table, position, row);
        check_line(table, position, row);
    }
    retrotab_close(table);
}

int main(void) {
    FILE *answers = fopen("tests/known-answers.tsv", "r");
    CHECK(answers != NULL);
    char text[LONGEST_ROW];
    int rows = 0;
    while (fgets(text, sizeof text, answers)) {
        if (*text == '#')
            continue;
        char *row[FIELDS], path[LONGEST_ROW] = "tables/";
        for (int field = 0; field < FIELDS; field++)
            CHECK((row[field] = strtok(field ? NULL : text, "\t\r\n")) != NULL);
        APPEND(path, "%s", row[TABLE]);

        retrotab_table *table;
        size_t length;
        unsigned char *bytes = load(path, &length);
        OK(retrotab_open(path, &table));
        check_row_and_close(table, row);
        OK(retrotab_read(path, &table));
        check_row_and_close(table, row);
        OK(retrotab_open_bytes(bytes, length, &table));
        check_row_and_close(table, row);
        free(bytes);
        if (strcmp(row[TABLE], "staircase-10x10.rtab") == 0) {
            OK(retrotab_open("tests/frozen/v2/staircase-10x10-tiny.rtab", &table));
            check_row_and_close(table, row);
        }
        rows++;
    }
    fclose(answers);
    CHECK(rows >= 80);
    printf("%d known answers\n", rows);
}
