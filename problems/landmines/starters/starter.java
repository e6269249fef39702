class Main {
    static int numClear(String[] layout) {
        throw new UnsupportedOperationException("write your solution here");
    }

    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split("\\s+");
        System.out.println(numClear(words));
    }
}
