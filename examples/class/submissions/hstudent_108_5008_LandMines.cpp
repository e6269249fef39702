class LandMines {
public:
    int numClear(vector<string> layout) {
        return layout.size()
    }
};
