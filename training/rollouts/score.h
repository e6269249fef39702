// David Hill's score for a guess: the chance of surviving both this move and the next.
#pragma once

#include "graph.h"

// A weight for each number that a cell may show. An 8 is too rare to matter.
using ByNumber = double __attribute__((vector_size(8 * sizeof(double))));

inline ByNumber one_more(ByNumber ways) {
    return ByNumber{0, ways[0], ways[1], ways[2], ways[3], ways[4], ways[5], ways[6]};
}

class Scorer {
   public:
    Scorer(const Position& position, const Graph& graph) : position(position), graph(graph) {
        for (int cell : graph.frontier) is_dead.push_back(is_plainly_dead(cell));
        influences.fill(-1);
    }

    // A number already says how many mines are around the cell, so revealing it teaches nothing.
    bool is_plainly_dead(int cell) const {
        if (!position.room(cell)) return true;
        int first = cell + AROUND[__builtin_ctz(position.unsettled_bits[cell])];
        for (int offset : AROUND) {
            int number = first + offset;
            if (position.state[number] != REVEALED) continue;
            int shared = 0;
            int others = 0;
            position.for_neighbours(number, [&](int other) {
                if (other != cell) are_adjacent(other, cell) ? shared++ : others++;
            });
            if (!others && shared == position.room(cell)) return true;
        }
        return false;
    }

    // The chance that a cell is a mine in a 50/50 that would have to be guessed some time anyway.
    double influence(int cell) {
        if (influences[cell] >= 0) return influences[cell];
        double in_pairs = 0;
        double in_a_block = 0;
        for (int along : {1, -1, STRIDE, -STRIDE}) {
            int across = std::abs(along) == 1 ? STRIDE : 1;
            int before = cell - along;
            int beyond = cell + 2 * along;
            Cells telling = {before - across, before, before + across, beyond - across, beyond, beyond + across};
            in_pairs += pattern_chance({cell}, {cell + along}, telling);
        }
        for (int right : {1, -1}) {
            for (int down : {STRIDE, -STRIDE}) {
                int corner = cell - right - down;
                Cells telling = {corner, corner + 3 * right, corner + 3 * down, corner + 3 * (right + down)};
                double chance = pattern_chance({cell, cell + right + down}, {cell + right, cell + down}, telling);
                in_a_block = std::max(in_a_block, chance);
            }
        }
        influences[cell] = std::min({in_pairs + in_a_block, graph.risk(cell), 1 - graph.risk(cell)});
        return influences[cell];
    }

    // The mean safety of the next move, if this one is survived. It is 0 for a cell that can show only one number.
    double next_safety(int cell) {
        suppose_safe(cell);
        double total = 0;
        double survival = 0;
        int numbers = 0;
        for (int number = 0; number < 8; number++) {
            if (!after[0][number]) continue;
            numbers++;
            total += after[0][number];
            survival += after[0][number] * (1 - next_risk(cell, number));
        }
        return numbers < 2 ? 0 : survival / total;
    }

   private:
    using Cells = std::initializer_list<int>;
    static constexpr int MAX_MISSING = 2;
    static constexpr double CERTAIN = 1e-12;

    const Position& position;
    const Graph& graph;
    std::vector<bool> is_dead;            // for each layer
    std::array<double, SIZE> influences;  // -1 until it is needed

    // These are by the number that the supposed cell shows.
    static inline std::vector<ByNumber> before;   // for each node, the ways to reach it
    static inline std::vector<ByNumber> after;    // for each node, the ways to finish
    static inline std::vector<ByNumber> tallies;  // for each layer, the layouts with a mine there
    ByNumber near_tally;                          // of each cell that is off the frontier, and next to the supposed one
    ByNumber far_tally;                           // of each other cell off the frontier
    int near_cells = 0;
    int far_cells = 0;

    static bool are_adjacent(int one, int other) {
        return std::abs(row_of(one) - row_of(other)) <= 1 && std::abs(col_of(one) - col_of(other)) <= 1;
    }

    // That a 50/50 has these mines and safe cells, and that the cells which could tell it apart are all mines.
    double pattern_chance(Cells mines, Cells safe, Cells telling) const {
        for (Cells cells : {mines, safe}) {
            for (int cell : cells) {
                if (position.state[cell] != UNSETTLED) return 0;
            }
        }
        int missing = 0;
        for (int cell : telling) {
            missing += position.state[cell] == UNSETTLED;
            if (position.state[cell] == REVEALED || missing > MAX_MISSING) return 0;
        }
        std::vector<int> all_mines = mines;
        for (int cell : telling) {
            if (position.state[cell] == UNSETTLED) all_mines.push_back(cell);
        }
        return graph.chance(all_mines, safe);
    }

    void suppose_safe(int cell) {
        before.assign(graph.nodes(), ByNumber{});
        after.assign(graph.nodes(), ByNumber{});
        tallies.assign(graph.layers(), ByNumber{});
        before[0][0] = 1;
        int most_mines = 0;  // around the cell, in the layers so far
        for (int layer = 0; layer < graph.layers(); layer++) {
            bool is_self = graph.frontier[layer] == cell;
            bool is_near = !is_self && are_adjacent(graph.frontier[layer], cell);
            most_mines += is_near;
            graph.for_edges(layer, [&](Edge edge) {
                if (edge.is_mine && is_self) return;
                before[edge.to] += edge.is_mine && is_near ? one_more(before[edge.from]) : before[edge.from];
            });
        }
        weigh_outside(cell, std::min(most_mines, 7));
        for (int layer = graph.layers() - 1; layer >= 0; layer--) {
            bool is_self = graph.frontier[layer] == cell;
            bool is_near = !is_self && are_adjacent(graph.frontier[layer], cell);
            most_mines -= is_near;
            graph.for_edges(layer, [&](Edge edge) {
                if (edge.is_mine && is_self) return;
                ByNumber ways = edge.is_mine && is_near ? one_more(after[edge.to]) : after[edge.to];
                after[edge.from] += ways;
                if (edge.is_mine) tallies[layer] += join(before[edge.from], ways, std::min(most_mines, 7));
            });
        }
    }

    static ByNumber join(const ByNumber& ways_before, ByNumber ways_after, int most_before) {
        ByNumber joined = ways_before[0] * ways_after;
        for (int mines = 1; mines <= most_before; mines++) {
            ways_after = one_more(ways_after);
            joined += ways_before[mines] * ways_after;
        }
        return joined;
    }

    void weigh_outside(int cell, int most_before) {
        near_cells = 0;
        position.for_neighbours(cell, [&](int other) { near_cells += graph.layer_of[other] < 0; });
        far_cells = graph.outside.size() - near_cells - (graph.layer_of[cell] < 0);
        near_tally = ByNumber{};
        far_tally = ByNumber{};
        for (int end = graph.first_end; end < graph.nodes(); end++) {
            int spare = graph.mines_left - graph.mines_used[end];
            ByNumber near{};
            ByNumber far{};
            for (int mines = 0; mines <= std::min(near_cells, 7); mines++) {
                after[end][mines] = choose(near_cells, mines) * choose(far_cells, spare - mines);
                near[mines] = choose(near_cells - 1, mines - 1) * choose(far_cells, spare - mines);
                far[mines] = choose(near_cells, mines) * choose(far_cells - 1, spare - mines - 1);
            }
            near_tally += join(before[end], near, most_before);
            far_tally += join(before[end], far, most_before);
        }
    }

    // A blend of the two least risks among live cells, once `played` has shown its number.
    double next_risk(int played, int number) const {
        double layouts = after[0][number];
        double least = 1;
        double second = 1;
        auto offer = [&](double risk) {
            second = std::min(second, std::max(least, risk));
            least = std::min(least, risk);
        };
        for (int count = 0; count < std::min(near_cells, 2); count++) offer(near_tally[number] / layouts);
        for (int count = 0; count < std::min(far_cells, 2); count++) offer(far_tally[number] / layouts);
        for (int layer = 0; layer < graph.layers(); layer++) {
            int cell = graph.frontier[layer];
            double risk = tallies[layer][number] / layouts;
            if (risk >= second || is_dead[layer] || cell == played) continue;
            bool has_uncertain_neighbour = false;
            position.for_neighbours(cell, [&](int other) {
                double other_risk = graph.layer_of[other] < 0 ? 0.5 : tallies[graph.layer_of[other]][number] / layouts;
                has_uncertain_neighbour |= CERTAIN < other_risk && other_risk < 1 - CERTAIN;
            });
            if (has_uncertain_neighbour) offer(risk);
        }
        if (least == 1) return 0.5;
        if (second == 1) return least;
        return (4 * least + second) / 5 - (least < CERTAIN ? 0.001 : 0);
    }
};
