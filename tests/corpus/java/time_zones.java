import java.text.SimpleDateFormat;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Instant moment = Instant.ofEpochSecond(1_720_000_000L);
        DateTimeFormatter french = DateTimeFormatter.ofPattern("EEEE d MMMM HH:mm", Locale.FRANCE);
        System.out.println(moment.atZone(ZoneId.of("Europe/Paris")).format(french));
        System.out.println(new SimpleDateFormat("yyyy-MM-dd HH:mm Z").format(Date.from(moment)));
    }
}
