package dev.millpond.lincheck;

import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.Ticket.Admission;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a keyed queue that starts no task must seem to be, however its callers overlap. */
public class SequentialQueue {
    /** The same, for a queue that merges duplicates. */
    public static final class Merging extends SequentialQueue {
        @Override
        Admission addAgain(Map<Integer, Integer> tasks, int key, int value) {
            tasks.merge(key, value, QueueOperations::merge);
            return Admission.JOINED;
        }
    }

    private final Map<Integer, Integer> held = new HashMap<>();
    private final Map<Integer, Integer> ready = new LinkedHashMap<>();

    public Admission add(int key, int value) {
        return addTo(ready, key, value);
    }

    public Admission addHeld(int key, int value) {
        return addTo(held, key, value);
    }

    private Admission addTo(Map<Integer, Integer> tasks, int key, int value) {
        if (peek(key) != null) {
            return addAgain(placeOf(key), key, value);
        }
        if (held.size() + ready.size() == QueueOperations.CAPACITY) {
            return Admission.FULL;
        }
        tasks.put(key, value);
        return Admission.ACCEPTED;
    }

    Admission addAgain(Map<Integer, Integer> tasks, int key, int value) {
        return Admission.DUPLICATE;
    }

    public boolean markReady(int key) {
        Integer value = held.remove(key);
        if (value != null) {
            ready.put(key, value);
        }
        return value != null;
    }

    public Integer peek(int key) {
        return placeOf(key).get(key);
    }

    public Integer remove(int key) {
        return placeOf(key).remove(key);
    }

    public KeyedQueue.Counts counts() {
        return new KeyedQueue.Counts(held.size(), ready.size(), 0);
    }

    public List<Integer> takeReady() {
        return List.copyOf(ready.values());
    }

    private Map<Integer, Integer> placeOf(int key) {
        return held.containsKey(key) ? held : ready;
    }
}
