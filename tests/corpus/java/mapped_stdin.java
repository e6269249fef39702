import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

public class Main {
    public static void main(String[] args) throws IOException {
        FileChannel channel = new FileInputStream(FileDescriptor.in).getChannel();
        ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        int lines = 0;
        while (bytes.hasRemaining()) if (bytes.get() == '\n') lines++;
        System.out.println(lines + " " + channel.size());
    }
}
