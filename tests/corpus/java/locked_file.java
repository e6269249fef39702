import java.io.*;
import java.nio.channels.FileLock;

public class Main {
    public static void main(String[] args) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile("total.bin", "rw"); FileLock lock = file.getChannel().lock()) {
            file.writeInt(System.in.readAllBytes().length);
            file.seek(0);
            System.out.println(file.readInt() + " " + lock.isValid());
        }
    }
}
