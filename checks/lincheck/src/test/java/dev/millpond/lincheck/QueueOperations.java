package dev.millpond.lincheck;

import dev.millpond.keyed.KeyedQueue;
import dev.millpond.keyed.KeyedQueueBuilder;
import dev.millpond.keyed.Ticket.Admission;
import java.util.List;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

/** A real keyed queue, with the operations that Lincheck may call on it. None of its tasks starts. */
@Param(name = "key", gen = IntGen.class, conf = "1:3")
@Param(name = "value", gen = IntGen.class, conf = "1:9")
public abstract class QueueOperations {
    static final int CAPACITY = 2;

    /** Refuses duplicates. */
    public static final class Refusing extends QueueOperations {
        public Refusing() {
            super(false, 0);
        }
    }

    /** Merges duplicates, and has so many other keys that the scenario's first moves them all from a chain to a tree. */
    public static final class MergingInACrowd extends QueueOperations {
        public MergingInACrowd() {
            super(true, 7);
        }
    }

    private final KeyedQueue<Key, Integer, Integer> queue;
    private final int bystanders;

    QueueOperations(boolean merges, int bystanders) {
        this.queue = setUp(merges, bystanders);
        this.bystanders = bystanders;
    }

    private static KeyedQueue<Key, Integer, Integer> setUp(boolean merges, int bystanders) {
        KeyedQueueBuilder builder = KeyedQueue.in(PausedGroup.build()).capacity(bystanders + CAPACITY);
        KeyedQueue.Handler<Key, Integer, Integer> handler = (key, value) -> value;
        var queue = merges ? builder.buildMerging(QueueOperations::merge, handler) : builder.build(handler);
        for (int number = 1; number <= bystanders; number++) {
            var unused = queue.addHeld(new Key(-number), 0);
        }
        return queue;
    }

    /** The result shows every value, and their order. */
    static int merge(int waiting, int added) {
        return 10 * waiting + added;
    }

    @Operation
    public Admission add(@Param(name = "key") int key, @Param(name = "value") int value) {
        return queue.add(new Key(key), value).admission();
    }

    @Operation
    public Admission addHeld(@Param(name = "key") int key, @Param(name = "value") int value) {
        return queue.addHeld(new Key(key), value).admission();
    }

    @Operation
    public boolean markReady(@Param(name = "key") int key) {
        return queue.markReady(new Key(key));
    }

    @Operation
    public Integer peek(@Param(name = "key") int key) {
        return queue.peek(new Key(key)).orElse(null);
    }

    @Operation
    public Integer remove(@Param(name = "key") int key) {
        return queue.remove(new Key(key)).orElse(null);
    }

    @Operation
    public KeyedQueue.Counts counts() {
        KeyedQueue.Counts all = queue.counts();
        return new KeyedQueue.Counts(all.held() - bystanders, all.ready(), all.running());
    }

    /** Returns the values of the ready tasks, oldest first. It closes the queue, in several steps, so it only ends a scenario. */
    public List<Integer> takeReady() {
        int ready = queue.counts().ready();
        return queue.closeNow().stream().limit(ready).map(task -> task.value()).toList();
    }
}
