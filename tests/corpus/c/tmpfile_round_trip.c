#include <stdio.h>

int main(void) {
    FILE *spill = tmpfile();
    if (!spill) return perror("tmpfile"), 1;
    int number;
    while (scanf("%d", &number) == 1) fwrite(&number, sizeof number, 1, spill);
    fseek(spill, -3L * (long)sizeof number, SEEK_END);
    while (fread(&number, sizeof number, 1, spill)) printf("%d\n", number);
    fclose(spill);
}
