import java.nio.file.*;
import java.util.logging.*;

public class Main {
    public static void main(String[] args) throws Exception {
        Logger logger = Logger.getLogger("solver");
        FileHandler handler = new FileHandler("run.log");
        handler.setFormatter(new SimpleFormatter());
        logger.addHandler(handler);
        logger.info("read " + System.in.readAllBytes().length + " bytes");
        handler.close();
        System.out.println(Files.readAllLines(Path.of("run.log")).get(1));
    }
}
