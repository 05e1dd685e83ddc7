package dev.millpond.lincheck;

import dev.millpond.internal.queue.Lane;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.ParameterGenerator;
import org.jetbrains.lincheck.datastructures.RandomProvider;

/** A real lane, with the operations that Lincheck may call on it. */
public abstract class LaneOperations {
    /** Every offer links a chunk, and every take leaves one. */
    public static final class OneSlotChunks extends LaneOperations {
        public OneSlotChunks() {
            super(1);
        }
    }

    /** Callers also meet inside a chunk, with stale hints. */
    public static final class TwoSlotChunks extends LaneOperations {
        public TwoSlotChunks() {
            super(2);
        }
    }

    /** Numbers a scenario's entries from 1. A sweep is atomic for each entry, but not for several that match. */
    public static final class Distinct implements ParameterGenerator<Integer> {
        private int last;

        public Distinct(RandomProvider unusedRandom, String unusedConfiguration) {}

        @Override
        public Integer generate() {
            return ++last;
        }

        @Override
        public void reset() {
            last = 0;
        }
    }

    private record Entry(int number) implements Runnable {
        @Override
        public void run() {}
    }

    private final Lane lane;

    LaneOperations(int chunkSize) {
        lane = new Lane(chunkSize, slots -> true);
    }

    @Operation
    public boolean offer(@Param(gen = Distinct.class) int entry) {
        return lane.offer(new Entry(entry));
    }

    @Operation
    public Integer poll() {
        return lane.poll(new Lane.Taker()) instanceof Entry entry ? entry.number : null;
    }

    @Operation
    public boolean remove(@Param(gen = IntGen.class, conf = "1:3") int entry) {
        List<Runnable> removed = new ArrayList<>();
        lane.removeIf(candidate -> ((Entry) candidate).number == entry, removed::add);
        return !removed.isEmpty();
    }

    @Operation
    public boolean isEmpty() {
        return lane.isEmpty();
    }

    @Operation
    public long accepted() {
        return lane.accepted();
    }

    @Operation(runOnce = true)
    public void close() {
        lane.close();
    }
}
