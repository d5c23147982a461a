// Tic-tac-toe baselines under the difference rule. A board is a base-3 number: 0 empty, 1 O, 2 X.
// Build with: g++ -O2 -march=native
//   board memo    answers the contest format on standard input: memoised search, buffered I/O
//   board sweep   solves 4x4 with four in a row in one scalar pass; prints the start's value
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int POWER[] = {1,    3,     9,     27,     81,     243,     729,     2187,    6561,
                         19683, 59049, 177147, 531441, 1594323, 4782969, 14348907, 43046721};

// The value plus 16, so that 0 means unknown.
int8_t known[POWER[9]][2];

int search(int board, int o, int x, int o_moves) {
  int8_t &slot = known[board][o_moves];
  if (slot) return slot - 16;
  int empty = 0777 & ~(o | x), value = !empty ? 0 : o_moves ? -9 : 9;
  if (!empty)
    for (int line : (int[]){07, 070, 0700, 0111, 0222, 0444, 0421, 0124})
      value += ((o & line) == line) - ((x & line) == line);
  for (; empty; empty &= empty - 1) {
    int cell = __builtin_ctz(empty);
    int next = o_moves ? search(board + POWER[cell], o | 1 << cell, x, 0)
                       : search(board + 2 * POWER[cell], o, x | 1 << cell, 1);
    if (o_moves ? next > value : next < value) value = next;
  }
  slot = value + 16;
  return value;
}

char input[1 << 16], *unread = input, *input_end = input;

int next_byte() {
  if (unread == input_end) input_end = (unread = input) + fread(input, 1, sizeof input, stdin);
  return unread == input_end ? EOF : *unread++;
}

int next_symbol() {
  int byte;
  do byte = next_byte();
  while (byte != EOF && byte <= ' ');
  return byte;
}

void memo() {
  int cases = 0;
  for (int digit = next_symbol(); digit >= '0'; digit = next_byte()) cases = 10 * cases + digit - '0';
  char *output = (char *)malloc(3 * cases), *end = output;
  while (cases--) {
    int o_moves = next_symbol() == '1', board = 0, o = 0, x = 0;
    for (int cell = 0; cell < 9; cell++) {
      int symbol = next_symbol(), is_o = symbol == 'O', is_x = symbol == 'X';
      board += POWER[cell] * (is_o + 2 * is_x), o |= is_o << cell, x |= is_x << cell;
    }
    int value = search(board, o, x, o_moves);
    *end = '-', end += value < 0;
    *end++ = '0' + abs(value), *end++ = '\n';
  }
  fwrite(output, 1, end - output, stdout);
}

void sweep() {
  constexpr int HALF = POWER[8];
  static int o_of[HALF], x_of[HALF];
  for (int half = 1; half < HALF; half++) {
    o_of[half] = o_of[half / 3] << 1 | (half % 3 == 1);
    x_of[half] = x_of[half / 3] << 1 | (half % 3 == 2);
  }
  auto *o_moves = (int8_t *)malloc(POWER[16]), *x_moves = (int8_t *)malloc(POWER[16]);
  for (int high = HALF; high--;)
    for (int low = HALF; low--;) {
      int board = high * HALF + low, o = o_of[high] << 8 | o_of[low], x = x_of[high] << 8 | x_of[low];
      int empty = 0xFFFF & ~(o | x), most = empty ? -99 : 0, least = 99;
      if (!empty) {
        for (int line : (int[]){0xF, 0xF0, 0xF00, 0xF000, 0x1111, 0x2222, 0x4444, 0x8888, 0x8421, 0x1248})
          most += ((o & line) == line) - ((x & line) == line);
        least = most;
      }
      for (; empty; empty &= empty - 1) {
        int step = POWER[__builtin_ctz(empty)];
        int after_o = x_moves[board + step], after_x = o_moves[board + 2 * step];
        most = after_o > most ? after_o : most, least = after_x < least ? after_x : least;
      }
      o_moves[board] = most, x_moves[board] = least;
    }
  printf("%d\n", x_moves[0]);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  strcmp(argv[1], "memo") ? sweep() : memo();
}
