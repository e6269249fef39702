import java.util.Scanner;

public class Main {
    static long square(long number) {
        return number * number;
    }

    public static class Runner {
        public static void main(String[] args) {
            System.out.println(square(new Scanner(System.in).nextLong()));
        }
    }
}
