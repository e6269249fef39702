import java.util.Arrays;

class Main {
    // One of totalMines and density is -1.
    static double[][] mineProbabilities(String[] board, int totalMines, double density) {
        throw new UnsupportedOperationException("write your solution here");
    }

    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split("\\s+");
        String[] board = Arrays.copyOfRange(words, 2, words.length);
        StringBuilder out = new StringBuilder();
        for (double[] row : mineProbabilities(board, Integer.parseInt(words[0]), Double.parseDouble(words[1]))) {
            for (double chance : row) out.append(chance).append(' ');
            out.append('\n');
        }
        System.out.print(out);
    }
}
