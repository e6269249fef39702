// Perfect play over a short list of layouts, as in mines/play/endgame.py.
#pragma once

#include <unordered_map>

#include "graph.h"

class Endgame {
   public:
    int best_cell = 0;
    double win_chance = 0;

    // For the whole board. False if the search runs out of work.
    bool solve(const Position& position, const Graph& graph) {
        cells = graph.frontier;
        cells.insert(cells.end(), graph.outside.begin(), graph.outside.end());
        list_layouts(position, graph, 0, graph.layers(), 0, [&](int end) {
            fill_outside(position, graph, 0, graph.mines_left - graph.mines_used[end]);
        });
        return search();
    }

    // For one region alone. False if it has a neighbour outside, its mine count may vary, or it is too large.
    bool solve_closed_region(const Position& position, const Graph& graph, int first_layer, int end_layer) {
        cells.assign(graph.frontier.begin() + first_layer, graph.frontier.begin() + end_layer);
        bool is_closed = cells.size() <= MAX_REGION_CELLS;
        for (int cell : cells) {
            position.for_neighbours(cell, [&](int other) {
                is_closed &= first_layer <= graph.layer_of[other] && graph.layer_of[other] < end_layer;
            });
        }
        if (!is_closed) return false;
        double expected_mines = 0;
        for (int cell : cells) expected_mines += graph.risk(cell);
        if (std::abs(expected_mines - std::round(expected_mines)) > 1e-9) return false;
        int start = graph.edges[graph.first_edge[first_layer]].from;
        list_layouts(position, graph, first_layer, end_layer, start, [&](int) { add_layout(position); });
        return search();
    }

   private:
    static constexpr int MINE = 9;
    static constexpr size_t MAX_REGION_CELLS = 20;
    static constexpr long WORK = 3'000'000;
    using Layouts = std::vector<int>;

    std::vector<int> cells;
    std::array<bool, SIZE> is_mine{};
    std::vector<uint8_t> shown;  // for each layout and cell: its number, or MINE
    std::unordered_map<uint64_t, int> known_wins;
    long work = 0;

    template <class AtEnd>
    void list_layouts(const Position& position, const Graph& graph, int layer, int end_layer, int node, AtEnd at_end) {
        if (layer == end_layer) return at_end(node);
        graph.for_edges(layer, [&](Edge edge) {
            if (edge.from != node) return;
            is_mine[graph.frontier[layer]] = edge.is_mine;
            list_layouts(position, graph, layer + 1, end_layer, edge.to, at_end);
        });
    }

    void fill_outside(const Position& position, const Graph& graph, size_t index, int mines) {
        if (mines < 0 || mines > int(graph.outside.size() - index)) return;
        if (index == graph.outside.size()) return add_layout(position);
        for (bool mine : {false, true}) {
            is_mine[graph.outside[index]] = mine;
            fill_outside(position, graph, index + 1, mines - mine);
        }
    }

    void add_layout(const Position& position) {
        for (int cell : cells) {
            int number = 0;
            position.for_neighbours(cell, [&](int other) { number += is_mine[other]; });
            shown.push_back(is_mine[cell] ? MINE : number);
        }
    }

    bool search() {
        Layouts layouts(shown.size() / cells.size());
        std::vector<int> moves(cells.size());
        for (size_t index = 0; index < layouts.size(); index++) layouts[index] = index;
        for (size_t index = 0; index < moves.size(); index++) moves[index] = index;
        int choice = 0;
        win_chance = double(most_wins(layouts, moves, choice)) / layouts.size();
        best_cell = cells[choice];
        return work <= WORK;
    }

    int most_wins(const Layouts& layouts, const std::vector<int>& moves, int& choice) {
        work += layouts.size() * moves.size();
        if (work > WORK) return 0;
        std::vector<std::pair<int, int>> live;  // the layouts in which a move is a mine, and the move
        live.reserve(moves.size());
        for (int move : moves) {
            int mined = 0;
            unsigned numbers = 0;
            for (int layout : layouts) {
                int number = shown[layout * cells.size() + move];
                mined += number == MINE;
                numbers |= 1 << number;
            }
            numbers &= ~(1 << MINE);
            if (numbers & (numbers - 1)) live.push_back({mined, move});
        }
        std::sort(live.begin(), live.end());
        std::vector<int> live_moves;
        live_moves.reserve(live.size());
        for (auto [mined, move] : live) live_moves.push_back(move);
        int most = 1;
        for (auto [mined, move] : live) {
            if (int(layouts.size()) - mined <= most) break;
            int wins = wins_after(move, layouts, live_moves, layouts.size() - mined, most);
            if (wins > most) {
                most = wins;
                choice = move;
            }
            if (!mined) break;  // free information is always worth having
        }
        return most;
    }

    // The wins after a move; or, once they cannot beat `to_beat`, some number that does not.
    int wins_after(int move, const Layouts& layouts, const std::vector<int>& moves, int survivors, int to_beat) {
        std::array<int, MINE + 1> sizes{};
        std::array<uint64_t, MINE + 1> keys{};
        for (int layout : layouts) {
            int number = shown[layout * cells.size() + move];
            sizes[number]++;
            keys[number] += scramble(layout);
        }
        int wins = survivors;
        for (int number = 0; number < MINE && wins > to_beat; number++) {
            if (sizes[number] <= 1) continue;
            if (!known_wins.count(keys[number])) {
                Layouts outcome;
                outcome.reserve(sizes[number]);
                for (int layout : layouts) {
                    if (shown[layout * cells.size() + move] == number) outcome.push_back(layout);
                }
                int choice;
                int outcome_wins = most_wins(outcome, moves, choice);
                known_wins[keys[number]] = outcome_wins;
            }
            wins -= sizes[number] - known_wins[keys[number]];
        }
        return wins;
    }
};
