#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

struct Move {
    string action;  // "reveal" or "flag"
    int row, col;
};

// totalMines is -1 if it is hidden.
Move nextMove(const vector<string>& board, int totalMines) {
    throw logic_error("write your solution here");
}

int main() {
    int rows, cols, totalMines;
    string firstClick;
    cin >> rows >> cols >> totalMines >> firstClick;
    vector<string> board(rows, string(cols, '#'));
    for (int changes; cin >> changes;) {
        for (int row, col; changes-- && cin >> row >> col;) cin >> board[row][col];
        Move move = nextMove(board, totalMines);
        cout << move.action << ' ' << move.row << ' ' << move.col << endl;  // endl flushes
    }
}
