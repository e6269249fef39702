import java.io.*;
import java.util.*;

public class Main {
    record Scores(List<Integer> values) implements Serializable {}

    public static void main(String[] args) throws Exception {
        try (var output = new ObjectOutputStream(new FileOutputStream("scores.bin"))) {
            output.writeObject(new Scores(List.of(new Scanner(System.in).nextInt(), 2)));
        }
        try (var input = new ObjectInputStream(new FileInputStream("scores.bin"))) {
            System.out.println(input.readObject());
        }
    }
}
