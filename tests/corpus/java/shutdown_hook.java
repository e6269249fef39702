import java.io.PrintWriter;
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        PrintWriter output = new PrintWriter(System.out);
        Runtime.getRuntime().addShutdownHook(new Thread(output::flush));
        Scanner scanner = new Scanner(System.in);
        while (scanner.hasNextInt()) output.println(Integer.toBinaryString(scanner.nextInt()));
        System.exit(0);
    }
}
