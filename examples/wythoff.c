/* Wythoff's game, in C. The players take turns to move one queen left, up or diagonally up and left,
 * and whoever brings it to a1 wins.
 *
 *   clang --target=wasm32 -O2 -mbulk-memory -nostdlib -Wl,--no-entry -I bindings/c/include \
 *       examples/wythoff.c -o wythoff.wasm
 *   retrotab build rules wythoff.wasm --set size=9 -o wythoff.rtab
 *   retrotab show wythoff.rtab h5:1
 */

#include "retrotab_game.h"

typedef struct {
    uint8_t x, y;
    bool second_moves;
} queen;

static int size;

static void put_queen(queen at) {
    bool is_over = at.x == 0 && at.y == 0;
    retrotab_node node = {
        /* A square shares its key with its mirror image, whoever moves. */
        .key = at.x < at.y ? at.x << 4 | at.y : at.y << 4 | at.x,
        .tier = 2 * size - at.x - at.y,
        .result = is_over ? (at.second_moves ? 1 : -1) : 0,
        .kind = is_over ? RETROTAB_FINISHED : RETROTAB_CHOICE,
        .second_moves = at.second_moves,
    };
    retrotab_put_position(node, &at, sizeof at);
}

static void for_each_move(queen from, void (*put)(queen to)) {
    for (int way = 1; way <= 3; way++) {
        int left = way & 1, up = way >> 1;
        for (int x = from.x - left, y = from.y - up; x >= 0 && y >= 0; x -= left, y -= up) {
            put((queen){x, y, !from.second_moves});
        }
    }
}

static void put_successor(queen to) {
    retrotab_put_word(0); /* A move scores nothing. */
    put_queen(to);
}

static void put_label(queen to) {
    retrotab_put_text((char[]){'a' + to.x, '1' + to.y, 0});
    retrotab_put_word(1); /* It touches one point. */
    retrotab_put_word(to.y * size + to.x);
}

static void configure(int64_t wanted) {
    bool fits = wanted >= 1 && wanted <= 9;
    retrotab_put_word(fits);
    if (fits) size = (int)wanted;
    else retrotab_put_text("expected a size from 1 to 9");
}

static void parse(const char *text, uint32_t len) {
    queen at = {text[0] - 'a', text[1] - '1', text[3] == '2'};
    bool has_mover = len == 4 && text[2] == ':' && (text[3] == '1' || text[3] == '2');
    bool fits = has_mover && at.x < size && at.y < size;
    retrotab_put_word(fits);
    if (fits) put_queen(at);
    else retrotab_put_text("expected a square and who moves, as c2:1");
}

static void put_diagram(queen at) {
    retrotab_put_word(RETROTAB_SQUARES);
    retrotab_put_word(size * size);
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            retrotab_put_word(x);
            retrotab_put_word(y);
            retrotab_put_word(RETROTAB_NOBODYS);
            retrotab_put_text(x == at.x && y == at.y ? "Q" : "");
        }
    }
}

static void retrotab_answer(retrotab_question question, const void *input, uint32_t len) {
    const uint64_t *words = input;
    const queen *at = input;
    switch (question) {
    case RETROTAB_DESCRIBE:
        retrotab_put_text("wythoff");
        retrotab_put_word(RETROTAB_OUTCOME);
        retrotab_put_word(false); /* Its keys are not wide. */
        retrotab_put_text("size");
        retrotab_put_word(8);
        break;
    case RETROTAB_CONFIGURE: configure((int64_t)words[0]); break;
    case RETROTAB_START: put_queen((queen){size - 1, size - 1, false}); break;
    case RETROTAB_POSITION: put_queen((queen){words[0] >> 4, words[0] & 15, false}); break;
    case RETROTAB_SUCCESSORS: for_each_move(*at, put_successor); break;
    case RETROTAB_LABELS: for_each_move(*at, put_label); break;
    case RETROTAB_PARSE: parse(input, len); break;
    case RETROTAB_PRINT:
        retrotab_put_text((char[]){'a' + at->x, '1' + at->y, ':', '1' + at->second_moves, 0});
        break;
    case RETROTAB_DIAGRAM: put_diagram(*at); break;
    default: break;
    }
}
