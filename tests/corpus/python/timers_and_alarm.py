import signal
import time


def stop(number, frame):
    raise TimeoutError


signal.signal(signal.SIGALRM, stop)
started = time.perf_counter()
try:
    signal.setitimer(signal.ITIMER_REAL, 0.03)
    while True:
        pass
except TimeoutError:
    print("stopped", time.perf_counter() - started >= 0.02, time.process_time() > 0)
