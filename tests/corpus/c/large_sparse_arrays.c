#include <stdio.h>
#include <stdlib.h>

static int seen[100000000];

int main(void) {
    long *totals = calloc(100000000, sizeof *totals);
    if (!totals) return perror("calloc"), 1;
    int number;
    while (scanf("%d", &number) == 1) {
        totals[number * 1000000] += number;
        printf("%d %ld\n", ++seen[number * 1000000], totals[number * 1000000]);
    }
}
