// The reference's search, as the class that TopCoder asks for. The judge supplies main.
#include <algorithm>
#include <string>
#include <vector>
using namespace std;

class LandMines {
    int rows, cols;
    vector<int> west, east, north, south;  // the outermost mines of each row and column
    vector<bool> cleared;

    int visit(int row, int col) {
        if (row < 0 || row >= rows || col < 0 || col >= cols || cleared[row * cols + col]) return 0;
        cleared[row * cols + col] = true;
        int count = 1;
        if (col > east[row]) count += visit(row, col + 1);
        if (col < west[row]) count += visit(row, col - 1);
        if (row > south[col]) count += visit(row + 1, col);
        if (row < north[col]) count += visit(row - 1, col);
        return count;
    }

public:
    int numClear(vector<string> layout) {
        rows = layout.size();
        cols = layout[0].size();
        west.assign(rows, cols);
        east.assign(rows, -1);
        north.assign(cols, rows);
        south.assign(cols, -1);
        cleared.assign(rows * cols, false);
        for (int row = 0; row < rows; row++) {
            for (int col = 0; col < cols; col++) {
                if (layout[row][col] != 'M') continue;
                west[row] = min(west[row], col);
                east[row] = col;
                north[col] = min(north[col], row);
                south[col] = row;
            }
        }
        return visit(0, 0);
    }
};
