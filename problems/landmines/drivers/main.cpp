// Supplies main to a file that holds only the class, and the headers that TopCoder takes for granted.
#include <algorithm>
#include <cstring>
#include <iostream>
#include <map>
#include <queue>
#include <set>
#include <string>
#include <vector>
using namespace std;

#include "{solution}"

int main() {
    std::ios::sync_with_stdio(false);
    std::vector<std::string> layout;
    for (std::string row; std::cin >> row;) layout.push_back(row);
    static LandMines solution;
    std::cout << solution.numClear(layout) << '\n';
}
