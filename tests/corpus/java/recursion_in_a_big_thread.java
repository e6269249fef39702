public class Main implements Runnable {
    static int depth(int remaining) {
        return remaining == 0 ? 0 : 1 + depth(remaining - 1);
    }

    public void run() {
        System.out.println(depth(500_000));
    }

    public static void main(String[] args) {
        new Thread(null, new Main(), "", 1 << 28).start();
    }
}
