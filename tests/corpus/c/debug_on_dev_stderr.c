#include <stdio.h>

int main(void) {
    FILE *debug = fopen("/dev/stderr", "w");
    if (!debug) return perror("/dev/stderr"), 1;
    int number, total = 0;
    while (scanf("%d", &number) == 1) {
        fprintf(debug, "read %d\n", number);
        total += number;
    }
    printf("%d\n", total);
}
