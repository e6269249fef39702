// Too slow on purpose (TLE): it looks along every ray from every cell. Even compiled, that shows on a thin grid.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

vector<string> layout;

bool inside(int row, int col) {
    return row >= 0 && row < int(layout.size()) && col >= 0 && col < int(layout[0].size());
}

bool beeps(int row, int col, int down, int right) {
    for (; inside(row, col); row += down, col += right) {
        if (layout[row][col] == 'M') return true;
    }
    return false;
}

int explore(int row, int col) {
    if (!inside(row, col) || layout[row][col] == '.') return 0;
    layout[row][col] = '.';
    int count = 1;
    for (auto [down, right] : {pair{0, 1}, {1, 0}, {0, -1}, {-1, 0}}) {
        if (!beeps(row, col, down, right)) count += explore(row + down, col + right);
    }
    return count;
}

int main() {
    for (string row; cin >> row;) layout.push_back(row);
    cout << explore(0, 0) << '\n';
}
