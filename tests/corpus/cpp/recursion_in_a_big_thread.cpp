#include <cstdio>
#include <pthread.h>

int depth(int remaining) {
    volatile char frame[200] = {1};
    return remaining ? depth(remaining - 1) + frame[0] : 0;
}

int main() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 30);
    pthread_t thread;
    auto solve = [](void *) -> void * { return printf("%d\n", depth(400000)), nullptr; };
    if (pthread_create(&thread, &attributes, solve, nullptr)) return 1;
    pthread_join(thread, nullptr);
}
