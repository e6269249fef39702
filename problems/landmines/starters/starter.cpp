#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

int numClear(const vector<string>& layout) {
    throw logic_error("write your solution here");
}

int main() {
    vector<string> layout;
    for (string row; cin >> row;) layout.push_back(row);
    cout << numClear(layout) << '\n';
}
