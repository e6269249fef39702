import java.util.Scanner;

class Digits {
    public static void main(String[] args) {
        System.out.println("self-test of Digits");
    }
}

public class Main {
    static class Counter {
        public static void main(String[] args) {
            System.out.println("self-test of Counter");
        }
    }

    static public void main(String args[]) {
        String template = """
            public class Fake { "%d" }""";
        System.out.println(template.formatted(new Scanner(System.in).nextInt()) + '}');
    }
}
