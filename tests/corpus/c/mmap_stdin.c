#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(void) {
    struct stat status;
    fstat(0, &status);
    const char *text = mmap(NULL, status.st_size, PROT_READ, MAP_SHARED, 0, 0);
    if (text == MAP_FAILED) return perror("mmap"), 1;
    int spaces = 0;
    for (off_t i = 0; i < status.st_size; i++) spaces += text[i] == ' ';
    printf("%ld bytes, %d spaces\n", (long)status.st_size, spaces);
}
