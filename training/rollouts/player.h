// The player of the rollouts: it searches endgames, takes 50/50s at once, and otherwise goes by Hill's score.
#pragma once

#include "endgame.h"
#include "score.h"

// Settle all that is certain, and leave `graph` as that of the result. False if the game is then won.
inline bool advance(Position& position, Graph& graph) {
    while (true) {
        position.apply_logic();
        if (position.mines_left == 0 || position.mines_left == position.unsettled) return false;
        graph.build(position);
        int unsettled = position.unsettled;
        for (const auto* cells : {&graph.frontier, &graph.outside}) {
            for (int cell : *cells) {
                if (graph.risk(cell) == 0 || graph.risk(cell) == 1) position.settle(cell);
            }
        }
        if (position.unsettled == unsettled) return true;
    }
}

struct Candidate {
    int cell;
    double worth;  // its safety, with credit for the 50/50s that it may be in
    double score = 0;
};

// The live cells whose worth is at least a share of the best, from the greatest worth down.
inline std::vector<Candidate> list_candidates(const Position& position, const Graph& graph, Scorer& scorer,
                                              double share) {
    std::vector<Candidate> candidates;
    double best_worth = 0;
    auto offer = [&](int cell) {
        double risk = graph.risk(cell);
        if (1 - risk + std::min(risk, 1 - risk) < share * best_worth || scorer.is_plainly_dead(cell)) return;
        candidates.push_back({cell, 1 - risk + 0.9 * scorer.influence(cell)});
        best_worth = std::max(best_worth, candidates.back().worth);
    };
    for (int cell : graph.frontier) offer(cell);
    for (int cell : graph.outside) {
        bool touches_frontier = false;
        position.for_neighbours(cell, [&](int other) { touches_frontier |= graph.layer_of[other] >= 0; });
        if (touches_frontier || position.room(cell) <= 4 || graph.outside.size() < 30) offer(cell);
    }
    std::erase_if(candidates, [&](Candidate candidate) { return candidate.worth < share * best_worth; });
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](Candidate one, Candidate other) { return one.worth > other.worth; });
    return candidates;
}

struct Decision {
    int cell = 0;
    double win_chance = -1;  // with perfect play, if the search reaches the end
    bool is_by_score = false;
};

inline int safest_cell(const Graph& graph) {
    int safest = graph.outside.empty() ? graph.frontier[0] : graph.outside[0];
    for (int cell : graph.frontier) {
        if (graph.risk(cell) < graph.risk(safest)) safest = cell;
    }
    return safest;
}

inline Decision decide(const Position& position, const Graph& graph) {
    constexpr int ENDGAME_LAYOUTS = 400;
    if (Endgame endgame; graph.layouts <= ENDGAME_LAYOUTS && endgame.solve(position, graph)) {
        return {endgame.best_cell, endgame.win_chance};
    }
    for (size_t region = 0; region + 1 < graph.region_starts.size(); region++) {
        Endgame endgame;
        int first_layer = graph.region_starts[region];
        int end_layer = graph.region_starts[region + 1];
        if (endgame.solve_closed_region(position, graph, first_layer, end_layer)) return {endgame.best_cell};
    }
    Scorer scorer(position, graph);
    for (int cell : graph.frontier) {
        if (graph.risk(cell) > 0.5 + 1e-9) continue;
        bool is_safe_or_fifty = scorer.influence(cell) >= graph.risk(cell) * (1 - 1e-9);
        if (is_safe_or_fifty && !scorer.is_plainly_dead(cell)) return {cell};
    }
    Decision decision{safest_cell(graph), -1, true};
    double best_score = 0;
    for (Candidate candidate : list_candidates(position, graph, scorer, 0.9)) {
        if (candidate.worth <= best_score) break;
        double score = candidate.worth * scorer.next_safety(candidate.cell);
        if (score > best_score) {
            best_score = score;
            decision.cell = candidate.cell;
        }
    }
    return decision;
}
