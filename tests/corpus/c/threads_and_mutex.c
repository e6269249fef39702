#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long total;

static void *add_square(void *number) {
    usleep(1000);
    pthread_mutex_lock(&lock);
    total += *(int *)number * *(int *)number;
    pthread_mutex_unlock(&lock);
    return NULL;
}

int main(void) {
    int numbers[16], count = 0;
    pthread_t threads[16];
    for (; scanf("%d", &numbers[count]) == 1; count++)
        pthread_create(&threads[count], NULL, add_square, &numbers[count]);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    printf("%ld %d\n", total, sysconf(_SC_NPROCESSORS_ONLN) >= 1);
}
