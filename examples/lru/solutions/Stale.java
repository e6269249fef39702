// Wrong on purpose: get does not count as a use.
import java.util.HashMap;
import java.util.Map;

class LRUCache {
    private static class Entry {
        int key;
        int value;
        Entry older = this;
        Entry newer = this;
    }

    private final int capacity;
    private final Map<Integer, Entry> entries = new HashMap<>();
    private final Entry ring = new Entry(); // it stands between the newest entry and the oldest

    LRUCache(int capacity) {
        this.capacity = capacity;
    }

    int get(int key) {
        Entry entry = entries.get(key);
        if (entry == null) return -1;
        return entry.value;
    }

    void put(int key, int value) {
        Entry entry = entries.computeIfAbsent(key, missing -> new Entry());
        entry.key = key;
        entry.value = value;
        makeNewest(entry);
        if (entries.size() > capacity) {
            unlink(entries.remove(ring.newer.key));
        }
    }

    private void unlink(Entry entry) {
        entry.older.newer = entry.newer;
        entry.newer.older = entry.older;
    }

    private void makeNewest(Entry entry) {
        unlink(entry);
        entry.older = ring.older;
        entry.newer = ring;
        ring.older.newer = entry;
        ring.older = entry;
    }
}
