// Every layout of a position as a path through a graph, which has a layer for each cell on the frontier.
#pragma once

#include <algorithm>
#include <cmath>

#include "position.h"

// The ways to choose some of n, or 0.
inline double choose(int n, int some) {
    static const auto table = [] {
        std::vector<std::array<double, MINES + 1>> rows(HEIGHT * WIDTH + 1);
        for (size_t n = 0; n < rows.size(); n++) {
            rows[n][0] = 1;
            for (int k = 1; n && k <= MINES; k++) rows[n][k] = rows[n - 1][k - 1] + rows[n - 1][k];
        }
        return rows;
    }();
    return n < 0 || some < 0 ? 0 : table[n][some];
}

struct Edge {
    int from;
    int to;
    bool is_mine;
};

struct Graph {
    std::vector<int> frontier;       // a cell for each layer
    std::vector<int> outside;        // the other unsettled cells
    std::vector<int> region_starts;  // layers, and then the number of layers
    std::array<int16_t, SIZE> layer_of;  // -1 off the frontier
    std::vector<Edge> edges;
    std::vector<int> first_edge;  // of each layer, and then the number of edges
    std::vector<int> mines_used;  // at each node
    int first_end = 0;            // the nodes from here on follow the last layer
    int mines_left = 0;

    std::vector<double> ways_to;    // each node, from the start
    std::vector<double> ways_from;  // each node, to a whole layout
    std::vector<double> risks;      // of each layer
    double outside_risk = 0;
    double layouts = 0;

    int layers() const { return frontier.size(); }
    int nodes() const { return mines_used.size(); }
    double risk(int cell) const { return layer_of[cell] < 0 ? outside_risk : risks[layer_of[cell]]; }

    template <class Visit>
    void for_edges(int layer, Visit visit) const {
        for (int index = first_edge[layer]; index < first_edge[layer + 1]; index++) visit(edges[index]);
    }

    void build(const Position& position) {
        mines_left = position.mines_left;
        order_cells(position);
        sweep(position);
        count();
    }

    // From each node, the ways to finish a layout in which `cell` is a mine, or in which it is safe.
    void count_given(int cell, bool is_mine, std::vector<double>& ways) const {
        bool is_outside = layer_of[cell] < 0;
        ways.assign(nodes(), 0);
        for (int end = first_end; end < nodes(); end++) {
            ways[end] = choose(outside.size() - is_outside, mines_left - mines_used[end] - (is_outside && is_mine));
        }
        for (int layer = layers() - 1; layer >= 0; layer--) {
            for_edges(layer, [&](Edge edge) {
                if (frontier[layer] != cell || edge.is_mine == is_mine) ways[edge.from] += ways[edge.to];
            });
        }
    }

    // That all of `mines` are mines and all of `safe` are not.
    double chance(const std::vector<int>& mines, const std::vector<int>& safe) const {
        static std::vector<double> ways;
        static std::vector<int> banned;  // for each layer, a value of is_mine, or -1
        ways.assign(nodes(), 0);
        banned.assign(layers(), -1);
        int outside_mines = 0;
        int outside_safe = 0;
        for (int cell : mines) layer_of[cell] < 0 ? outside_mines++ : banned[layer_of[cell]] = false;
        for (int cell : safe) layer_of[cell] < 0 ? outside_safe++ : banned[layer_of[cell]] = true;
        ways[0] = 1;
        for (int layer = 0; layer < layers(); layer++) {
            for_edges(layer, [&](Edge edge) { ways[edge.to] += ways[edge.from] * (edge.is_mine != banned[layer]); });
        }
        int rest = outside.size() - outside_mines - outside_safe;
        double total = 0;
        for (int end = first_end; end < nodes(); end++) {
            total += ways[end] * choose(rest, mines_left - mines_used[end] - outside_mines);
        }
        return total / layouts;
    }

   private:
    // Finishing the number that has the fewest cells left keeps few of them open.
    void order_cells(const Position& position) {
        frontier.clear();
        outside.clear();
        region_starts.clear();
        layer_of.fill(-1);
        std::array<int8_t, SIZE> cells_done{};
        static std::vector<int> open;
        auto cells_left = [&](int number) { return position.room(number) - cells_done[number]; };
        auto add_layer = [&](int cell) {
            if (layer_of[cell] >= 0) return;
            layer_of[cell] = frontier.size();
            frontier.push_back(cell);
            for (int offset : AROUND) {
                int number = cell + offset;
                if (position.state[number] == REVEALED && !cells_done[number]++) open.push_back(number);
            }
        };
        for (int first = 0; first < SIZE; first++) {
            if (!position.is_open_number(first) || cells_done[first]) continue;
            region_starts.push_back(frontier.size());
            position.for_neighbours(first, add_layer);
            while (!open.empty()) {
                auto next = std::min_element(open.begin(), open.end(),
                                             [&](int one, int other) { return cells_left(one) < cells_left(other); });
                int number = *next;
                open.erase(next);
                position.for_neighbours(number, add_layer);
            }
        }
        region_starts.push_back(frontier.size());
        for (int cell = 0; cell < SIZE; cell++) {
            if (position.state[cell] == UNSETTLED && layer_of[cell] < 0) outside.push_back(cell);
        }
    }

    // A node's key has the mines used in its low byte, and above that 4 bits for the mines around each open number.
    using Key = unsigned __int128;

    struct Touched {
        int shift;  // of the number's field
        int need;
        int cells_left;
    };

    void sweep(const Position& position) {
        static std::vector<Key> keys;
        static std::vector<Touched> touched;
        std::array<int8_t, SIZE> cells_done{};
        std::array<int8_t, SIZE> field_of;
        uint32_t free_fields = (1u << 30) - 1;
        keys.assign(1, 0);
        edges.clear();
        first_edge.clear();
        first_end = 0;
        for (int cell : frontier) {
            touched.clear();
            uint32_t freed = 0;
            for (int offset : AROUND) {
                int number = cell + offset;
                if (position.state[number] != REVEALED) continue;
                if (!cells_done[number]++) {
                    field_of[number] = __builtin_ctz(free_fields);
                    free_fields &= free_fields - 1;
                }
                int cells_left = position.room(number) - cells_done[number];
                touched.push_back({8 + 4 * field_of[number], position.need[number], cells_left});
                if (!cells_left) freed |= 1u << field_of[number];
            }
            free_fields |= freed;
            add_edges(touched, keys);
        }
        first_edge.push_back(edges.size());
        mines_used.clear();
        for (Key key : keys) mines_used.push_back(key & 255);
    }

    void add_edges(const std::vector<Touched>& touched, std::vector<Key>& keys) {
        static std::vector<int> table;  // of the next layer's nodes, by the hash of their keys
        int first_next = keys.size();
        size_t table_size = 8;
        while (table_size < 4 * (keys.size() - first_end)) table_size *= 2;
        table.assign(table_size, 0);
        first_edge.push_back(edges.size());
        for (int node = first_end; node < first_next; node++) {
            for (int mine = 0; mine < 2; mine++) {
                Key key = keys[node] + mine;
                bool fits = int(key & 255) <= mines_left;
                for (Touched number : touched) {
                    key += Key(mine) << number.shift;
                    int need = number.need - int(key >> number.shift & 15);
                    fits &= 0 <= need && need <= number.cells_left;
                    if (!number.cells_left) key &= ~(Key(15) << number.shift);
                }
                if (!fits) continue;
                size_t slot = scramble(key ^ key >> 64) & (table_size - 1);
                while (table[slot] && keys[table[slot]] != key) slot = (slot + 1) & (table_size - 1);
                if (!table[slot]) {
                    table[slot] = keys.size();
                    keys.push_back(key);
                }
                edges.push_back({node, table[slot], bool(mine)});
            }
        }
        first_end = first_next;
    }

    void count() {
        ways_from.assign(nodes(), 0);
        for (int end = first_end; end < nodes(); end++) {
            ways_from[end] = choose(outside.size(), mines_left - mines_used[end]);
        }
        for (auto edge = edges.rbegin(); edge != edges.rend(); edge++) ways_from[edge->from] += ways_from[edge->to];
        layouts = ways_from[0];
        drop_dead_ends();
        ways_to.assign(nodes(), 0);
        ways_to[0] = 1;
        risks.clear();
        for (int layer = 0; layer < layers(); layer++) {
            double tallies[2] = {};
            for_edges(layer, [&](Edge edge) {
                ways_to[edge.to] += ways_to[edge.from];
                tallies[edge.is_mine] += ways_to[edge.from] * ways_from[edge.to];
            });
            risks.push_back(tallies[true] / (tallies[true] + tallies[false]));
        }
        double mined = 0;
        double safe = 0;
        for (int end = first_end; end < nodes(); end++) {
            int spare = mines_left - mines_used[end];
            mined += ways_to[end] * ways_from[end] * spare;
            safe += ways_to[end] * ways_from[end] * (int(outside.size()) - spare);
        }
        outside_risk = outside.empty() ? 0.5 : mined / (mined + safe);
    }

    void drop_dead_ends() {
        int kept = 0;
        for (int layer = 0; layer < layers(); layer++) {
            int first_kept = kept;
            for_edges(layer, [&](Edge edge) {
                if (ways_from[edge.to]) edges[kept++] = edge;
            });
            first_edge[layer] = first_kept;
        }
        first_edge.back() = kept;
        edges.resize(kept);
    }
};
