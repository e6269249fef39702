#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    unsigned seed;
    FILE *device = fopen("/dev/urandom", "rb");
    if (!device) return perror("/dev/urandom"), 1;
    printf("%zu\n", fread(&seed, sizeof seed, 1, device));
    srand(seed ^ time(NULL) ^ getpid() ^ clock());
    printf("%d\n", rand() % 6 < 6);
    srand(1);
    printf("%d\n", rand());
}
