// A game: its layout, and what a player has worked out from single numbers and pairs.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

// The compiler is given HEIGHT, WIDTH and MINES, as in -DHEIGHT=16.
static_assert(WIDTH <= 30 && MINES < 256);

// Cells are numbered row by row, with a border that is wide enough to look two steps past any edge.
constexpr int STRIDE = 32;
constexpr int SIZE = (HEIGHT + 5) * STRIDE;
constexpr std::array<int, 8> AROUND = {-STRIDE - 1, -STRIDE, -STRIDE + 1, -1, 1, STRIDE - 1, STRIDE, STRIDE + 1};

constexpr int cell_at(int row, int col) { return (row + 2) * STRIDE + col + 2; }
constexpr int row_of(int cell) { return (cell - 2) / STRIDE - 2; }
constexpr int col_of(int cell) { return (cell - 2) % STRIDE; }

// The finaliser of Sebastiano Vigna's SplitMix64.
inline uint64_t scramble(uint64_t value) {
    value += 0x9e3779b97f4a7c15;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

// A number from 0 up to 1 that depends only on its arguments, so that paired games draw the same ones.
inline double uniform(uint64_t seed, int index) { return (scramble(scramble(seed) + index) >> 11) * 0x1p-53; }

enum State : uint8_t { NUMBERLESS, REVEALED, UNSETTLED };  // the border and known mines are numberless

struct Position {
    std::array<bool, SIZE> is_mine{};
    std::array<State, SIZE> state{};
    std::array<int8_t, SIZE> need{};             // of each number
    std::array<uint8_t, SIZE> unsettled_bits{};  // a bit for each unsettled neighbour, in the order of AROUND
    int mines_left = MINES;
    int unsettled = HEIGHT * WIDTH;
    uint64_t key = 0;  // a hash of what the player knows

    Position() {
        for (int row = 0; row < HEIGHT; row++) {
            for (int col = 0; col < WIDTH; col++) {
                int cell = cell_at(row, col);
                state[cell] = UNSETTLED;
                for (int side = 0; side < 8; side++) unsettled_bits[cell - AROUND[side]] |= 1 << side;
            }
        }
    }

    int room(int cell) const { return __builtin_popcount(unsettled_bits[cell]); }
    bool is_open_number(int cell) const { return state[cell] == REVEALED && unsettled_bits[cell]; }

    template <class Visit>
    void for_neighbours(int cell, Visit visit) const {
        for (unsigned bits = unsettled_bits[cell]; bits; bits &= bits - 1) visit(cell + AROUND[__builtin_ctz(bits)]);
    }

    // Reveal a cell that is known to be safe, or mark one that is known to be a mine.
    void settle(int cell) {
        bool mine = is_mine[cell];
        state[cell] = mine ? NUMBERLESS : REVEALED;
        unsettled--;
        mines_left -= mine;
        for (int side = 0; side < 8; side++) {
            int other = cell - AROUND[side];
            unsettled_bits[other] &= ~(1 << side);
            need[other] -= mine;
            if (is_open_number(other)) to_check.push_back(other);
        }
        if (mine) {
            key ^= scramble(cell * 16 + 9);
            return;
        }
        need[cell] = 0;
        for_neighbours(cell, [&](int other) { need[cell] += is_mine[other]; });
        key ^= scramble(cell * 16 + number(cell));
        to_check.push_back(cell);
    }

    void apply_logic() {
        apply_singles();
        while (!to_pair.empty()) {
            int number = to_pair.back();
            to_pair.pop_back();
            if (is_open_number(number) && apply_a_pair(number)) {
                to_pair.push_back(number);
                apply_singles();
            }
        }
    }

    int number(int cell) const {
        int count = 0;
        for (int offset : AROUND) count += is_mine[cell + offset];
        return count;
    }

    // The rows, with / between them.
    std::string text() const {
        std::string rows;
        for (int row = 0; row < HEIGHT; row++) {
            if (row) rows += '/';
            for (int col = 0; col < WIDTH; col++) {
                int cell = cell_at(row, col);
                rows += state[cell] == UNSETTLED ? '#' : state[cell] == NUMBERLESS ? 'F' : '0' + number(cell);
            }
        }
        return rows;
    }

   private:
    static inline std::vector<int> to_check;
    static inline std::vector<int> to_pair;

    void apply_singles() {
        while (!to_check.empty()) {
            int number = to_check.back();
            to_check.pop_back();
            if (!unsettled_bits[number]) continue;
            if (need[number] == 0 || need[number] == room(number)) {
                for_neighbours(number, [&](int cell) { settle(cell); });
            } else {
                to_pair.push_back(number);
            }
        }
    }

    // A number's unsettled neighbours, as bits of an 8x8 window in which the number is at (3 + down, 3 + right).
    uint64_t window(int number, int down, int right) const {
        uint64_t bits = unsettled_bits[number];
        uint64_t block = (bits & 7) | (bits & 8) << 5 | (bits & 16) << 6 | (bits & 224) << 11;
        return block << ((2 + down) * 8 + 2 + right);
    }

    bool apply_a_pair(int number) {
        uint64_t own = window(number, 0, 0);
        for (int down = -2; down <= 2; down++) {
            for (int right = -2; right <= 2; right++) {
                int other = number + down * STRIDE + right;
                if (!is_open_number(other)) continue;
                uint64_t others = window(other, down, right);
                if (!(own & others) || own == others) continue;
                int difference = need[number] - need[other];
                bool own_are_mines = difference == __builtin_popcountll(own & ~others);
                bool others_are_mines = -difference == __builtin_popcountll(others & ~own);
                if (!own_are_mines && !others_are_mines) continue;
                for (uint64_t bits = own ^ others; bits; bits &= bits - 1) {
                    int bit = __builtin_ctzll(bits);
                    settle(number + (bit / 8 - 3) * STRIDE + bit % 8 - 3);
                }
                return true;
            }
        }
        return false;
    }
};
