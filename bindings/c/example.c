// Prints the value of a position and its best line. It is both C and C++.
//
//     example tables/staircase-sample.rtab 2,0

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <retrotab.h>

static bool explain(const retrotab_table *table, const char *text) {
    retrotab_position position;
    retrotab_outcome value;
    retrotab_move line[RETROTAB_MAX_LINE];
    size_t length;

    if (retrotab_parse(table, text, &position) != RETROTAB_OK ||
        retrotab_value(table, &position, &value) != RETROTAB_OK ||
        retrotab_best_line(table, &position, line, RETROTAB_MAX_LINE, &length) != RETROTAB_OK)
        return false;

    printf("%" PRId64 ":", value.number);
    for (size_t ply = 0; ply < length; ply++)
        printf(" %" PRIu32 ",%" PRIu32, line[ply].row, line[ply].column);
    printf("\n");
    return true;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: example TABLE POSITION\n");
        return 2;
    }
    retrotab_table *table;
    bool ok = retrotab_open(argv[1], &table) == RETROTAB_OK && explain(table, argv[2]);
    if (!ok)
        fprintf(stderr, "error: %s\n", retrotab_message());
    retrotab_close(table);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
