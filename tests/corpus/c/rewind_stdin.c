#include <stdio.h>
#include <stdlib.h>

int main(void) {
    fseek(stdin, 0, SEEK_END);
    long size = ftell(stdin);
    rewind(stdin);
    char *text = calloc(size + 1, 1);
    size_t got = fread(text, 1, size, stdin);
    printf("%ld %zu %.12s\n", size, got, text + 2);
    free(text);
}
