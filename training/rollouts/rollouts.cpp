// Usage: rollouts FIRST_SEED GAMES LAYOUTS
//
// Plays games. Where a guess is scored, it plays each candidate to the end on the same few random layouts.
// Each line that it prints is a position: how many it stands for, the total of mines, its rows, and then each
// candidate's row, column and mean chance of winning. The first candidate is the one with Hill's best score.

#include <cstdio>
#include <cstdlib>

#include "player.h"

constexpr size_t BEST_CANDIDATES = 7;
constexpr size_t OTHER_CANDIDATES = 4;  // picked at random, so that the network also learns what is bad

// Change which of `cells` are mines as little as will give them `mines` mines, in an order that the seed decides.
void refill(Position& position, const std::vector<int>& cells, int mines, uint64_t seed) {
    for (int cell : cells) mines -= position.is_mine[cell];
    for (int draw = 0; mines; draw++) {
        int cell = cells[uniform(seed, SIZE + draw) * cells.size()];
        if (position.is_mine[cell] == (mines > 0)) continue;
        position.is_mine[cell] = mines > 0;
        mines += mines > 0 ? -1 : 1;
    }
}

// A walk through the graph, in which each step is as likely as its share of `ways`.
struct Walk {
    const Graph& graph;
    const std::vector<double>& ways;
    int node = 0;

    int next_node(int layer, bool is_mine) const {
        int next = -1;
        graph.for_edges(layer, [&](Edge edge) {
            if (edge.from == node && edge.is_mine == is_mine) next = edge.to;
        });
        return next;
    }

    double risk(int layer) const {
        int if_mine = next_node(layer, true);
        return if_mine < 0 ? 0 : ways[if_mine] / ways[node];
    }

    void step(int layer, bool is_mine) { node = next_node(layer, is_mine); }
};

void draw_layout(Position& position, const Graph& graph, uint64_t seed) {
    Walk walk{graph, graph.ways_from};
    for (int layer = 0; layer < graph.layers(); layer++) {
        int cell = graph.frontier[layer];
        position.is_mine[cell] = uniform(seed, cell) < walk.risk(layer);
        walk.step(layer, position.is_mine[cell]);
    }
    for (int cell : graph.outside) position.is_mine[cell] = false;
    refill(position, graph.outside, graph.mines_left - graph.mines_used[walk.node], seed);
}

// Turn a random layout with a mine on `guess` into a random one without, and keep as much of it as can be kept.
void move_mine(Position& position, const Graph& graph, int guess, uint64_t seed) {
    static std::vector<double> ways_if_mine;
    static std::vector<double> ways_if_safe;
    graph.count_given(guess, true, ways_if_mine);
    graph.count_given(guess, false, ways_if_safe);
    Walk old_walk{graph, ways_if_mine};
    Walk new_walk{graph, ways_if_safe};
    for (int layer = 0; layer < graph.layers(); layer++) {
        int cell = graph.frontier[layer];
        bool was_mine = position.is_mine[cell];
        // A draw that would have given the old layout.
        double old_risk = old_walk.risk(layer);
        double draw = was_mine ? uniform(seed, cell) * old_risk : old_risk + uniform(seed, cell) * (1 - old_risk);
        position.is_mine[cell] = cell != guess && draw < new_walk.risk(layer);
        old_walk.step(layer, was_mine);
        new_walk.step(layer, position.is_mine[cell]);
    }
    std::vector<int> others = graph.outside;
    std::erase(others, guess);
    position.is_mine[guess] = false;
    refill(position, others, graph.mines_left - graph.mines_used[new_walk.node], seed);
}

// Rollouts from one position. They often meet again, so they share what they find.
struct Rollouts {
    std::unordered_map<uint64_t, Decision> decisions;   // by position
    std::unordered_map<uint64_t, double> win_chances;  // by position and layout

    // The player never dies. A guess costs its exact risk instead, which varies far less than a win or a loss does.
    double after_guess(Position& position, const Graph& graph, int guess, uint64_t seed) {
        double safety = 1 - graph.risk(guess);
        if (position.is_mine[guess]) move_mine(position, graph, guess, seed + guess);
        position.settle(guess);
        return safety * to_the_end(position, seed);
    }

    double to_the_end(Position& position, uint64_t seed) {
        static Graph graph;
        if (!advance(position, graph)) return 1;
        uint64_t key = position.key ^ seed;
        for (int cell : graph.frontier) key ^= position.is_mine[cell] * scramble(-cell);
        for (int cell : graph.outside) key ^= position.is_mine[cell] * scramble(-cell);
        if (win_chances.contains(key)) return win_chances[key];
        if (!decisions.contains(position.key)) decisions[position.key] = decide(position, graph);
        Decision decision = decisions[position.key];
        if (decision.win_chance >= 0) return decision.win_chance;
        double win_chance = after_guess(position, graph, decision.cell, seed);
        win_chances[key] = win_chance;
        return win_chance;
    }
};

std::vector<Candidate> pick_candidates(const Position& position, const Graph& graph, uint64_t seed) {
    Scorer scorer(position, graph);
    std::vector<Candidate> candidates = list_candidates(position, graph, scorer, 0.84);
    for (Candidate& candidate : candidates) candidate.score = candidate.worth * scorer.next_safety(candidate.cell);
    std::erase_if(candidates, [](Candidate candidate) { return candidate.score == 0; });
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](Candidate one, Candidate other) { return one.score > other.score; });
    size_t count = std::min(candidates.size(), BEST_CANDIDATES + OTHER_CANDIDATES);
    for (size_t index = BEST_CANDIDATES; index < count; index++) {
        size_t picked = index + uniform(seed, index) * (candidates.size() - index);
        std::swap(candidates[index], candidates[picked]);
    }
    candidates.resize(count);
    return candidates;
}

void print_rollouts(const Position& position, const Graph& graph, int layouts, int stands_for, uint64_t seed) {
    std::vector<Candidate> candidates = pick_candidates(position, graph, seed);
    if (candidates.size() < 2) return;
    std::vector<double> totals(candidates.size());
    Rollouts rollouts;
    for (int layout = 0; layout < layouts; layout++) {
        Position drawn = position;
        uint64_t layout_seed = scramble(seed + layout);
        draw_layout(drawn, graph, layout_seed);
        for (size_t index = 0; index < candidates.size(); index++) {
            Position played = drawn;
            totals[index] += rollouts.after_guess(played, graph, candidates[index].cell, layout_seed);
        }
    }
    std::printf("%d %d %s", stands_for, MINES, position.text().c_str());
    for (size_t index = 0; index < candidates.size(); index++) {
        int cell = candidates[index].cell;
        std::printf(" %d,%d,%.5f", row_of(cell), col_of(cell), totals[index] / layouts);
    }
    std::printf("\n");
}

// Early positions are much alike, and slow to play out, so only one in so many is used.
int one_in(const Position& position) {
    int settled = HEIGHT * WIDTH - position.unsettled;
    return settled <= 3 ? 10 : settled <= 60 ? 2 : 1;
}

bool play(uint64_t seed, int layouts) {
    Position position;
    Graph graph;
    graph.build(position);
    int guess = cell_at(0, 0);
    std::erase(graph.outside, guess);
    refill(position, graph.outside, MINES, seed);
    while (!position.is_mine[guess]) {
        position.settle(guess);
        if (!advance(position, graph)) return true;
        Decision decision = decide(position, graph);
        guess = decision.cell;
        seed = scramble(seed);
        if (layouts && decision.is_by_score && seed % one_in(position) == 0) {
            print_rollouts(position, graph, layouts, one_in(position), seed);
        }
    }
    return false;
}

int main(int count, char** arguments) {
    if (count != 4) {
        std::fprintf(stderr, "usage: rollouts FIRST_SEED GAMES LAYOUTS\n");
        return 2;
    }
    long first_seed = std::atol(arguments[1]);
    long games = std::atol(arguments[2]);
    int layouts = std::atoi(arguments[3]);
    long wins = 0;
    for (long game = 0; game < games; game++) wins += play(scramble(first_seed + game), layouts);
    std::fprintf(stderr, "won %ld of %ld games\n", wins, games);
}
