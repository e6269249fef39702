// Supplies main to a file that holds only the class.
class LandMinesDriver {
    public static void main(String[] args) throws Exception {
        java.util.StringTokenizer words = new java.util.StringTokenizer(new String(System.in.readAllBytes()));
        String[] layout = new String[words.countTokens()];
        for (int row = 0; row < layout.length; row++) layout[row] = words.nextToken();
        System.out.println(new LandMines().numClear(layout));
    }
}
