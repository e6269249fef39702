#include <ctype.h>
#include <stdio.h>

int main(void) {
    if (!freopen("/dev/stdin", "r", stdin)) return perror("/dev/stdin"), 1;
    if (!freopen("/dev/stdout", "w", stdout)) return perror("/dev/stdout"), 1;
    int letter;
    while ((letter = getchar_unlocked()) != EOF) putchar_unlocked(toupper(letter));
}
