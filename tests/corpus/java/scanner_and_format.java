import java.util.Locale;
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner scanner = new Scanner(System.in);
        int count = scanner.nextInt();
        double total = 0;
        for (int i = 0; i < count; i++) total += scanner.nextDouble();
        System.out.printf("%,.3f%n", total * 1000 / count);
        System.out.println(String.format(Locale.GERMANY, "%,.2f", total * 1000));
        while (scanner.hasNext()) System.out.println(scanner.next().toUpperCase());
    }
}
