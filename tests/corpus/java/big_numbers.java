import java.math.*;
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        BigInteger count = new Scanner(System.in).nextBigInteger();
        System.out.println(count.pow(40).nextProbablePrime());
        System.out.println(new BigDecimal(count).sqrt(new MathContext(40)));
    }
}
