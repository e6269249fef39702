#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

static sigjmp_buf out_of_time;

static void stop(int number) { siglongjmp(out_of_time, number); }

int main(void) {
    struct itimerval timer = {.it_value = {.tv_usec = 20000}};
    signal(SIGALRM, stop);
    if (sigsetjmp(out_of_time, 1)) {
        puts("the search was stopped");
        return 0;
    }
    setitimer(ITIMER_REAL, &timer, NULL);
    for (volatile unsigned tries = 0;; tries++) {}
}
