#include <iconv.h>
#include <stdio.h>

int main(void) {
    char text[200], converted[200];
    size_t unread = fread(text, 1, sizeof text, stdin), room = sizeof converted;
    char *from = text, *to = converted;
    iconv_t converter = iconv_open("ISO-8859-1", "UTF-8");
    if (converter == (iconv_t)-1) return perror("iconv_open"), 1;
    iconv(converter, &from, &unread, &to, &room);
    printf("%td bytes became %td\n", from - text, to - converted);
    iconv_close(converter);
}
