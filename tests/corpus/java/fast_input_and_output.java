import java.io.*;

public class Main {
    public static void main(String[] args) throws IOException {
        StreamTokenizer tokens = new StreamTokenizer(new BufferedReader(new FileReader(FileDescriptor.in)));
        try (PrintWriter output = new PrintWriter(new FileOutputStream(FileDescriptor.out))) {
            while (tokens.nextToken() == StreamTokenizer.TT_NUMBER) output.println((long) tokens.nval * 3);
        }
    }
}
