import java.io.IOException;
import java.nio.file.*;

public class Main {
    public static void main(String[] args) throws IOException {
        Path notes = Path.of("notes.txt");
        Files.copy(System.in, notes);
        Path backup = Files.createDirectories(Path.of("backup"));
        Files.copy(notes, backup.resolve("first.txt"));
        Files.move(notes, backup.resolve("second.txt"));
        try (var paths = Files.walk(backup)) {
            paths.sorted().forEach(System.out::println);
        }
        System.out.println(Files.size(backup.resolve("first.txt")));
    }
}
