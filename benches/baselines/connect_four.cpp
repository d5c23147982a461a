// The baseline for solving a game from its rules: Connect Four by sorted levels, on one thread.
//   g++ -O2 -march=native connect_four.cpp && ./a.out COLUMNS ROWS [COLUMNS_PLAYED...]
// Prints the keys reached, then a score for the start and for each position given. A score is from
// the mover's side: 0 for a draw, else 1 + the cells left empty at the end. Needs (ROWS+1) * COLUMNS <= 32.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
using Key = uint64_t;  // each column: the mover's discs, under a 1 that marks its height

int columns, rows;
Key bottom, cells;

bool has_line(Key discs) {
    for (int step : {1, rows, rows + 1, rows + 2}) {
        Key pairs = discs & discs >> step;
        if (pairs & pairs >> 2 * step) return true;
    }
    return false;
}

Key column(Key key, int c) { return key >> c * (rows + 1) & ((2 << rows) - 1); }

Key canonical(Key key) {
    Key mirrored = 0;
    for (int c = 0; c < columns; c++) mirrored = mirrored << (rows + 1) | column(key, c);
    return std::min(key, mirrored);
}

// Visits each next key with the cell taken. False if the mover has lost.
template <class Visit>
bool moves(Key key, Visit visit) {
    Key taken = 0;
    for (int c = 0; c < columns; c++) taken |= ((1ull << (63 - __builtin_clzll(column(key, c)))) - 1) << c * (rows + 1);
    Key theirs = taken & ~key;
    if (has_line(theirs)) return false;
    for (Key open = (taken + bottom) & cells; open; open &= open - 1) visit(theirs + (taken | (open & -open)) + bottom, open & -open);
    return true;
}

void radix_sort(std::vector<Key>& keys) {
    std::vector<Key> other(keys.size());
    for (int shift = 0; shift < columns * (rows + 1); shift += 11) {
        size_t start[2049] = {};
        for (Key key : keys) start[(key >> shift & 2047) + 1]++;
        for (int i = 0; i < 2048; i++) start[i + 1] += start[i];
        for (Key key : keys) other[start[key >> shift & 2047]++] = key;
        keys.swap(other);
    }
}

struct Scores {
    int bits = 1;
    std::vector<std::pair<uint32_t, int8_t>> slots;
    explicit Scores(size_t count) {
        while ((1ull << bits) < 2 * count) bits++;
        slots.resize(1ull << bits);
    }
    int8_t& operator[](Key key) {
        size_t at = key * 0x9E3779B97F4A7C15ull >> (64 - bits);
        while (slots[at].first && slots[at].first != key) at = (at + 1) & (slots.size() - 1);
        slots[at].first = key;
        return slots[at].second;
    }
};

int main(int count, char** args) {
    columns = atoi(args[1]), rows = atoi(args[2]);
    for (int c = 0; c < columns; c++) bottom |= 1ull << c * (rows + 1);
    cells = bottom * ((1 << rows) - 1);
    int last = columns * rows;

    std::vector<std::vector<Key>> levels(last + 1);
    levels[0] = {bottom};
    size_t reached = 1;
    for (int ply = 0; ply < last; ply++) {
        auto& next = levels[ply + 1];
        for (Key key : levels[ply]) moves(key, [&](Key to, Key) { next.push_back(canonical(to)); });
        radix_sort(next);
        next.erase(std::unique(next.begin(), next.end()), next.end());
        next.shrink_to_fit();
        reached += next.size();
    }

    std::vector<const char*> asked{""};
    asked.insert(asked.end(), args + 3, args + count);
    std::vector<int> answers(asked.size());
    Scores later(0);
    for (int ply = last; ply >= 0; ply--) {
        Scores now(levels[ply].size());
        for (Key key : levels[ply]) {
            int best = ply == last ? 0 : -99;
            bool alive = moves(key, [&](Key to, Key) { best = std::max(best, -later[canonical(to)]); });
            now[key] = alive ? best : -(1 + last - ply);
        }
        for (size_t i = 0; i < asked.size(); i++) {
            if (strlen(asked[i]) != size_t(ply)) continue;
            Key key = bottom;
            for (const char* c = asked[i]; *c; c++) moves(key, [&](Key to, Key cell) { if (column(cell, *c - '1')) key = to; });
            answers[i] = now[canonical(key)];
        }
        later = std::move(now);
    }
    printf("%zu\n", reached);
    for (int score : answers) printf("%d\n", score);
}
