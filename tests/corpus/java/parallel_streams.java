import java.util.*;
import java.util.stream.*;

public class Main {
    public static void main(String[] args) {
        System.out.println(LongStream.rangeClosed(1, 1_000_000).parallel().map(number -> number * number % 7).sum());
        int[] numbers = new Random(1).ints(100_000).toArray();
        Arrays.parallelSort(numbers);
        System.out.println(numbers[50_000] + " " + (Runtime.getRuntime().availableProcessors() > 0));
    }
}
