#include <algorithm>
#include <cstdio>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>

int main() {
    size_t size = lseek(0, 0, SEEK_END);
    void *data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, 0, 0);
    if (data == MAP_FAILED) return perror("mmap"), 1;
    std::string_view text(static_cast<char *>(data), size);
    printf("%td %zu\n", std::count(text.begin(), text.end(), '\n'), text.find("lazy"));
}
