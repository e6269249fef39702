// A small bot on the line protocol. It looks at one number at a time, and guesses at random when stuck.
#include <iostream>
#include <random>
#include <string>
#include <vector>
using namespace std;

int rows, cols;
vector<string> board;
vector<pair<int, int>> toCheck;  // cells at or beside a change

vector<pair<int, int>> blockAround(int row, int col) {
    vector<pair<int, int>> block;
    for (int r = max(row - 1, 0); r <= min(row + 1, rows - 1); r++) {
        for (int c = max(col - 1, 0); c <= min(col + 1, cols - 1); c++) block.push_back({r, c});
    }
    return block;
}

void mark(int row, int col, char symbol) {
    board[row][col] = symbol;
    for (auto cell : blockAround(row, col)) toCheck.push_back(cell);
}

// Prints the moves that the number at this cell makes certain, and returns how many there are.
int playAround(int row, int col) {
    if (!isdigit(board[row][col])) return 0;
    int need = board[row][col] - '0';
    vector<pair<int, int>> hidden;
    for (auto [r, c] : blockAround(row, col)) {
        if (board[r][c] == 'F') need--;
        if (board[r][c] == '#') hidden.push_back({r, c});
    }
    if (need != 0 && need != int(hidden.size())) return 0;
    for (auto [r, c] : hidden) {
        cout << (need ? "flag " : "reveal ") << r << ' ' << c << ' ';
        mark(r, c, need ? 'F' : '?');  // the number comes with the referee's answer
    }
    return hidden.size();
}

int main() {
    int totalMines;
    string firstClick;
    cin >> rows >> cols >> totalMines >> firstClick;
    board.assign(rows, string(cols, '#'));
    mt19937 random;
    for (int changes; cin >> changes;) {
        char symbol;
        for (int row, col; changes-- && cin >> row >> col >> symbol;) mark(row, col, symbol);
        int moves = 0;
        while (!toCheck.empty()) {
            auto [row, col] = toCheck.back();
            toCheck.pop_back();
            moves += playAround(row, col);
        }
        if (moves == 0) {
            int cell = 0;  // a corner is the likeliest cell to open an area
            while (board[cell / cols][cell % cols] != '#') cell = random() % (rows * cols);
            cout << "reveal " << cell / cols << ' ' << cell % cols;
        }
        cout << endl;  // all the moves of a turn share one line
    }
}
