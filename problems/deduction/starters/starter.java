import java.util.Arrays;

class Main {
    // totalMines is -1 if it is not known.
    static String[] deduce(String[] board, int totalMines) {
        throw new UnsupportedOperationException("write your solution here");
    }

    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split("\\s+");
        String[] board = Arrays.copyOfRange(words, 1, words.length);
        System.out.println(String.join("\n", deduce(board, Integer.parseInt(words[0]))));
    }
}
