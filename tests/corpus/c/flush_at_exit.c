#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char output[1 << 16];
static int used;

static void flush_output(void) {
    if (write(1, output, used) != used) _exit(1);
}

__attribute__((destructor)) static void say_goodbye(void) { puts("done"); }

int main(void) {
    atexit(flush_output);
    int number;
    while (scanf("%d", &number) == 1) used += sprintf(output + used, "%x\n", number);
    exit(0);
}
