// Wrong on purpose: get does not count as a use.
#include <unordered_map>

class LRUCache {
public:
    explicit LRUCache(int capacity) : capacity(capacity) {
        ring.older = &ring;
        ring.newer = &ring;
    }

    int get(int key) {
        auto found = entries.find(key);
        if (found == entries.end()) return -1;
        Entry& entry = found->second;
        return entry.value;
    }

    void put(int key, int value) {
        Entry& entry = entries[key];
        if (entry.older) unlink(entry);
        entry.key = key;
        entry.value = value;
        linkAsNewest(entry);
        if (entries.size() > capacity) {
            int oldestKey = ring.newer->key;
            unlink(*ring.newer);
            entries.erase(oldestKey);
        }
    }

private:
    struct Entry {
        int key = 0;
        int value = 0;
        Entry* older = nullptr;
        Entry* newer = nullptr;
    };

    std::size_t capacity;
    std::unordered_map<int, Entry> entries;
    Entry ring;  // it stands between the newest entry and the oldest

    void unlink(Entry& entry) {
        entry.older->newer = entry.newer;
        entry.newer->older = entry.older;
    }

    void linkAsNewest(Entry& entry) {
        entry.older = ring.older;
        entry.newer = &ring;
        ring.older->newer = &entry;
        ring.older = &entry;
    }
};
