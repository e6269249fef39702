import java.io.IOException;
import java.text.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        String text = new String(System.in.readAllBytes()).split("\n")[3];
        System.out.println(text.getBytes("windows-1252").length + " " + text.getBytes("GBK").length + " π");
        System.out.println(Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("\\p{M}", ""));
        String[] words = text.split(" ");
        Arrays.sort(words, Collator.getInstance(Locale.ENGLISH));
        System.out.println(Arrays.toString(words));
    }
}
