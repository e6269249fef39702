import java.io.*;
import java.nio.file.*;

public class Main {
    public static void main(String[] args) throws IOException {
        try (PrintStream output = new PrintStream("/dev/stdout", "UTF-8")) {
            for (String line : Files.readAllLines(Path.of("/dev/stdin"))) {
                output.println(new StringBuilder(line).reverse());
            }
        }
    }
}
