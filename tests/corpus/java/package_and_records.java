package contest.round1;

import java.util.*;

record Word(String text, int length) {}

public class Solution {
    public static void main(String... args) {
        List<Word> words = new Scanner(System.in).tokens().map(text -> new Word(text, text.length())).toList();
        System.out.println(Collections.max(words, Comparator.comparingInt(Word::length)));
        System.out.println(Solution.class.getName());
    }
}
