// A small bot on the line protocol. It looks at one number at a time, and guesses at random when stuck.
#include <iostream>
#include <random>
#include <string>
#include <vector>
using namespace std;

int rows, cols;
vector<string> board;

// Prints a move that the number at this cell makes certain, if there is one.
bool playAround(int row, int col) {
    if (!isdigit(board[row][col])) return false;
    int need = board[row][col] - '0';
    vector<pair<int, int>> hidden;
    for (int r = max(row - 1, 0); r <= min(row + 1, rows - 1); r++) {
        for (int c = max(col - 1, 0); c <= min(col + 1, cols - 1); c++) {
            if (board[r][c] == 'F') need--;
            if (board[r][c] == '#') hidden.push_back({r, c});
        }
    }
    if (hidden.empty() || (need != 0 && need != int(hidden.size()))) return false;
    cout << (need ? "flag " : "reveal ") << hidden[0].first << ' ' << hidden[0].second << endl;
    return true;
}

int main() {
    int totalMines;
    string firstClick;
    cin >> rows >> cols >> totalMines >> firstClick;
    board.assign(rows, string(cols, '#'));
    mt19937 random;
    vector<pair<int, int>> toCheck;  // cells at or beside a change
    for (int changes; cin >> changes;) {
        for (int row, col; changes-- && cin >> row >> col;) {
            cin >> board[row][col];
            for (int r = max(row - 1, 0); r <= min(row + 1, rows - 1); r++) {
                for (int c = max(col - 1, 0); c <= min(col + 1, cols - 1); c++) toCheck.push_back({r, c});
            }
        }
        while (!toCheck.empty() && !playAround(toCheck.back().first, toCheck.back().second)) toCheck.pop_back();
        if (!toCheck.empty()) continue;
        int cell = 0;  // a corner is the likeliest cell to open an area
        while (board[cell / cols][cell % cols] != '#') cell = random() % (rows * cols);
        cout << "reveal " << cell / cols << ' ' << cell % cols << endl;
    }
}
