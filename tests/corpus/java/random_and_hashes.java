import java.math.BigInteger;
import java.security.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(System.in.readAllBytes());
        System.out.println(new BigInteger(1, digest).toString(16));
        System.out.println(new SecureRandom().generateSeed(4).length + " " + UUID.randomUUID().version());
        System.out.println(new Random(8).nextInt(1000));
    }
}
