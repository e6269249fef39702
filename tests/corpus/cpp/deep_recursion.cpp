#include <functional>
#include <iostream>
#include <vector>

int main() {
    const int size = 200000;
    std::vector<std::vector<int>> children(size);
    for (int node = 1; node < size; node++) children[node - 1].push_back(node);
    std::function<int(int)> subtree_size = [&](int node) {
        int total = 1;
        for (int child : children[node]) total += subtree_size(child);
        return total;
    };
    std::cout << subtree_size(0) << '\n';
}
