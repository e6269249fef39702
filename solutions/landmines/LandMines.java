// The reference's search, as the class that TopCoder asks for. The judge supplies main.
public class LandMines {
    private String[] layout;
    private int[] west, east, north, south; // the outermost mines of each row and column
    private boolean[] cleared;

    public int numClear(String[] layout) {
        this.layout = layout;
        int rows = layout.length, cols = layout[0].length();
        west = filled(rows, cols);
        east = filled(rows, -1);
        north = filled(cols, rows);
        south = filled(cols, -1);
        cleared = new boolean[rows * cols];
        for (int row = 0; row < rows; row++) {
            for (int col = 0; col < cols; col++) {
                if (layout[row].charAt(col) != 'M') continue;
                west[row] = Math.min(west[row], col);
                east[row] = col;
                north[col] = Math.min(north[col], row);
                south[col] = row;
            }
        }
        return visit(0, 0);
    }

    private int visit(int row, int col) {
        int cols = layout[0].length();
        if (row < 0 || row >= layout.length || col < 0 || col >= cols || cleared[row * cols + col]) return 0;
        cleared[row * cols + col] = true;
        int count = 1;
        if (col > east[row]) count += visit(row, col + 1);
        if (col < west[row]) count += visit(row, col - 1);
        if (row > south[col]) count += visit(row + 1, col);
        if (row < north[col]) count += visit(row - 1, col);
        return count;
    }

    private static int[] filled(int length, int value) {
        int[] values = new int[length];
        java.util.Arrays.fill(values, value);
        return values;
    }
}
