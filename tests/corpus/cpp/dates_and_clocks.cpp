#include <chrono>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <thread>
using namespace std::chrono;

int main() {
    auto started = steady_clock::now();
    std::this_thread::sleep_for(10ms);
    std::cout << (steady_clock::now() - started >= 10ms) << '\n';
    std::time_t moment = system_clock::to_time_t(system_clock::time_point(hours(480000)));
    std::cout << std::put_time(std::localtime(&moment), "%a %F %T %Z") << '\n';
}
