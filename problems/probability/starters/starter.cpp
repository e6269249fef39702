#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

// One of totalMines and density is -1.
vector<vector<double>> mineProbabilities(const vector<string>& board, int totalMines, double density) {
    throw logic_error("write your solution here");
}

int main() {
    int totalMines;
    double density;
    cin >> totalMines >> density;
    vector<string> board;
    for (string row; cin >> row;) board.push_back(row);
    cout.precision(15);
    for (const vector<double>& row : mineProbabilities(board, totalMines, density)) {
        for (double chance : row) cout << chance << ' ';
        cout << '\n';
    }
}
