package dev.millpond.keyed;

/**
 * A task of a {@link KeyedQueue}, as a close hands it back, and as {@link dev.millpond.TaskInfo#task} shows it.
 *
 * @param key its key
 * @param value its value, after any merges
 * @param <K> the type of the key
 * @param <V> the type of the value
 */
public record KeyedTask<K, V>(K key, V value) {
    /** Leaves out the value, which may be large or private, since this is the task's name in logs. */
    @Override
    public String toString() {
        return "key " + key;
    }
}
