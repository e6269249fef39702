import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads the JSON that the judge writes, which has no objects and no spaces. */
final class JudgeJson {
    private static final int MAX_DIGITS_OF_LONG = 18;
    private final byte[] text;
    private int at;

    JudgeJson(byte[] text) {
        this.text = text;
    }

    /** A List, a String, a Long, a BigInteger, a Double, a Boolean or null. */
    Object read() {
        switch (text[at]) {
            case '[':
                return readArray();
            case '"':
                return readText();
            case 'n':
                at += "null".length();
                return null;
            case 't':
                at += "true".length();
                return true;
            case 'f':
                at += "false".length();
                return false;
            default:
                return readNumber();
        }
    }

    /** Steps over [ or a comma. At the end of an array, steps over ] and says no. */
    boolean nextItem() {
        if (text[at] == '[' && text[at + 1] == ']') at++;
        return text[at++] != ']';
    }

    private List<Object> readArray() {
        List<Object> items = new ArrayList<>();
        while (nextItem()) items.add(read());
        return items;
    }

    private String readText() {
        int start = ++at;
        int end = start; // it is decoded where it stands
        for (byte character; (character = text[at++]) != '"'; text[end++] = character) {
            if (character != '\\') continue;
            character = text[at++];
            if (character == 'u') {
                character = (byte) Integer.parseInt(textOf(at, at + 4), 16);
                at += 4;
            } else {
                character = (byte) "\b\f\n\r\t\"\\".charAt("bfnrt\"\\".indexOf(character));
            }
        }
        return textOf(start, end);
    }

    private String textOf(int start, int end) {
        return new String(text, start, end - start, StandardCharsets.UTF_8);
    }

    /** Steps over these bytes, if they come next. */
    boolean take(byte[] bytes) {
        for (int index = 0; index < bytes.length; index++) {
            if (text[at + index] != bytes[index]) return false;
        }
        at += bytes.length;
        return true;
    }

    private Object readNumber() {
        int start = at;
        if (text[at] == '-') at++;
        long magnitude = 0;
        while (text[at] >= '0' && text[at] <= '9') magnitude = 10 * magnitude + text[at++] - '0';
        int endOfDigits = at;
        while (text[at] != ',' && text[at] != ']') at++;
        if (at > endOfDigits) return Double.valueOf(textOf(start, at));
        if (at - start <= MAX_DIGITS_OF_LONG) return Long.valueOf(text[start] == '-' ? -magnitude : magnitude);
        BigInteger big = new BigInteger(textOf(start, at));
        return big.bitLength() < Long.SIZE ? (Object) big.longValue() : big;
    }

    static void writeText(CharSequence text, StringBuilder json) {
        json.append('"');
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character >= ' ' && character != '"' && character != '\\' && !Character.isSurrogate(character)) {
                json.append(character);
            } else {
                json.append("\\u").append(Integer.toHexString(0x10000 + character), 1, 5);
            }
        }
        json.append('"');
    }
}
