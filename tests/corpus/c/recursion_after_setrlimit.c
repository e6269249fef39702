#include <stdio.h>
#include <sys/resource.h>

static int depth(int remaining) {
    volatile char frame[100] = {1};
    return remaining ? depth(remaining - 1) + frame[0] : 0;
}

int main(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = limit.rlim_max;
    if (setrlimit(RLIMIT_STACK, &limit)) return perror("setrlimit"), 1;
    printf("%d\n", depth(200000));
}
