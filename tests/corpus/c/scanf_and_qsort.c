#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

int main(void) {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    int numbers[count];
    for (int i = 0; i < count; i++)
        if (scanf("%d", &numbers[i]) != 1) return 1;
    qsort(numbers, count, sizeof *numbers, ascending);
    for (int i = 0; i < count; i++) printf("%d %.4f\n", numbers[i], log(numbers[i]));
}
