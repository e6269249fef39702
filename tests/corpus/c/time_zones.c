#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    time_t moment = 1720000000;
    char text[64];
    strftime(text, sizeof text, "%A %d %B %Y %H:%M", gmtime(&moment));
    puts(text);
    setenv("TZ", "Europe/Berlin", 1);
    tzset();
    strftime(text, sizeof text, "%H:%M %Z %z", localtime(&moment));
    puts(text);
}
