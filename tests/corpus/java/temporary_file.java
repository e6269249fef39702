import java.io.IOException;
import java.nio.file.*;

public class Main {
    public static void main(String[] args) throws IOException {
        Path spill = Files.createTempFile("spill", ".txt");
        Files.write(spill, System.in.readAllBytes());
        System.out.println(Files.readAllLines(spill).get(2));
        Files.delete(spill);
    }
}
