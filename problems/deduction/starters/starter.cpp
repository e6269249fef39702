#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

// totalMines is -1 if it is not known.
vector<string> deduce(const vector<string>& board, int totalMines) {
    throw logic_error("write your solution here");
}

int main() {
    int totalMines;
    cin >> totalMines;
    vector<string> board;
    for (string row; cin >> row;) board.push_back(row);
    for (const string& row : deduce(board, totalMines)) cout << row << '\n';
}
