import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;

class Main {
    // Returns a move such as "reveal 0 3" or "flag 2 1". totalMines is -1 if it is hidden.
    static String nextMove(char[][] board, int totalMines) {
        throw new UnsupportedOperationException("write your solution here");
    }

    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] rules = in.readLine().split(" ");
        char[][] board = new char[Integer.parseInt(rules[0])][Integer.parseInt(rules[1])];
        for (char[] row : board) Arrays.fill(row, '#');
        for (String line; (line = in.readLine()) != null;) {
            String[] changes = line.split(" ");
            for (int i = 1; i < changes.length; i += 3) {
                board[Integer.parseInt(changes[i])][Integer.parseInt(changes[i + 1])] = changes[i + 2].charAt(0);
            }
            System.out.println(nextMove(board, Integer.parseInt(rules[2])));
            System.out.flush();
        }
    }
}
