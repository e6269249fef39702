#include <condition_variable>
#include <iostream>
#include <mutex>
#include <thread>

int main() {
    std::mutex mutex;
    std::condition_variable ready;
    int total = 0;
    std::thread reader([&] {
        std::lock_guard lock(mutex);
        for (int number; std::cin >> number;) total += number;
        ready.notify_one();
    });
    std::unique_lock lock(mutex);
    ready.wait_for(lock, std::chrono::seconds(10), [&] { return total > 0; });
    std::cout << total << '\n';
    lock.unlock();
    reader.join();
}
