package dev.millpond.bench;

import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.workload.Metric;
import java.util.List;

/** One row of the table of ratios: a figure of Millpond's, the peers that it is held against, and its target. */
record Goal(Workload workload, Metric metric, Peers peers, Target target) {
    static final List<Goal> ALL = List.of(
            ratio(Workload.EXECUTE_1, Metric.TIME, 2),
            ratio(Workload.EXECUTE_4, Metric.TIME, 2),
            ratio(Workload.SUBMIT_BATCH, Metric.TIME, 2),
            ratio(Workload.ROUND_TRIP, Metric.TIME, 4),
            new Goal(Workload.TREE, Metric.TIME, Peers.FIFO, new LeastRatio(1)),
            new Goal(Workload.TREE, Metric.TIME, Peers.LIFO, new None()),
            ratio(Workload.TEN_MICROS, Metric.TIME, 0.95),
            ratio(Workload.TRICKLE, Metric.MEDIAN_WAIT, 0.9),
            ratio(Workload.TRICKLE, Metric.CPU, 0.9),
            ratio(Workload.CANCEL_1, Metric.TIME, 1.2),
            ratio(Workload.CANCEL_1, Metric.CPU, 2),
            ratio(Workload.CANCEL_4, Metric.TIME, 2),
            ratio(Workload.CANCEL_MILLION, Metric.TIME, 2.5),
            ratio(Workload.CANCEL_BESIDE_MILLION, Metric.TIME, 2.5),
            ratio(Workload.FIRE_MILLION, Metric.CPU, 2),
            ratio(Workload.FIRE_MILLION, Metric.MEDIAN_LATENESS, 2),
            ratio(Workload.FIRE_SPARSE, Metric.MEDIAN_LATENESS, 3),
            ratio(Workload.FIRE_SPARSE, Metric.P99_LATENESS, 1.5),
            new Goal(Workload.FIRE_BURST, Metric.P99_LATENESS, Peers.ALL, new Under(1_000)),
            ratio(Workload.FOOTPRINT, Metric.TIMER_BYTES, 1.25),
            ratio(Workload.BLOCK_BURST, Metric.ELAPSED, 0.8),
            new Goal(Workload.BLOCK_BURST, Metric.ELAPSED, Peers.VIRTUAL, new None()),
            new Goal(Workload.FIRST_BURST, Metric.ELAPSED, Peers.ALL, new None()),
            ratio(Workload.MIXED_BURST, Metric.ELAPSED, 0.9),
            ratio(Workload.PHASES, Metric.ELAPSED, 1),
            new Goal(Workload.PHASES, Metric.LIVE_THREADS, Peers.FASTEST, new LeastRatio(4)),
            new Goal(Workload.PHASES, Metric.BUSY_THREADS, Peers.FASTEST, new LeastRatio(4)),
            ratio(Workload.LOOP_1, Metric.TIME, 2),
            ratio(Workload.LOOP_10000, Metric.TIME, 2),
            ratio(Workload.BOUNDED_1, Metric.TIME, 2),
            ratio(Workload.BOUNDED_4, Metric.TIME, 2),
            ratio(Workload.PRIORITIES, Metric.TIME, 2),
            new Goal(Workload.VIRTUAL_GROUP, Metric.TIME, Peers.VIRTUAL, new LeastRatio(0.9)),
            new Goal(Workload.GROUP_FOOTPRINT, Metric.GROUP_BYTES, Peers.ALL, new Under(300)),
            new Goal(Workload.WORK_ITEM, Metric.TIME, Peers.ALL, new None()),
            new Goal(Workload.WORK_ITEM, Metric.ALLOCATED, Peers.ALL, new None()),
            ratio(Workload.REARM, Metric.TIME, 2),
            new Goal(Workload.REARM, Metric.ALLOCATED, Peers.NONE, new Under(1)),
            ratio(Workload.REARM_RANDOM, Metric.TIME, 2),
            new Goal(Workload.WAKE_EXACT, Metric.WAKE_UPS, Peers.ALL, new None()),
            new Goal(Workload.WAKE_WINDOW, Metric.WAKE_UPS, Peers.ALL, new None()),
            ratio(Workload.SIGNAL, Metric.TIME, 2),
            ratio(Workload.SIGNAL_RANDOM, Metric.TIME, 2),
            ratio(Workload.ECHO, Metric.TIME, 1),
            ratio(Workload.ECHO_HANDLERS, Metric.TIME, 1),
            ratio(Workload.QUEUE_READY, Metric.TIME, 2),
            ratio(Workload.QUEUE_1K, Metric.TIME, 2),
            ratio(Workload.QUEUE_10M, Metric.TIME, 2),
            ratio(Workload.EXPIRE_1K, Metric.CPU, 2),
            ratio(Workload.EXPIRE_10M, Metric.CPU, 2),
            ratio(Workload.REPLIES_1K, Metric.TIME, 2),
            ratio(Workload.REPLIES_10M, Metric.TIME, 2),
            ratio(Workload.REPLIES_STAGED, Metric.TIME, 2),
            new Goal(Workload.KEY_FOOTPRINT, Metric.KEY_BYTES, Peers.ALL, new None()),
            new Goal(Workload.KEY_FOOTPRINT, Metric.LEFT_BYTES, Peers.NONE, new Under(1)),
            new Goal(Workload.ORDER_10000, Metric.TIME, Peers.SEQUENTIAL, new LeastRatio(2)),
            new Goal(Workload.ORDER_10000, Metric.TIME, Peers.HASHED, new LeastRatio(1)));

    private static Goal ratio(Workload workload, Metric metric, double least) {
        return new Goal(workload, metric, Peers.ALL, new LeastRatio(least));
    }

    /** The figure that decides which peer is the best. */
    Metric ranking() {
        return peers == Peers.FASTEST ? Metric.ELAPSED : metric;
    }

    enum Peers {
        /** Every peer on platform threads. */
        ALL(""),
        /** The one of them that took the least time, whatever the goal measures. */
        FASTEST(" (fastest peer)"),
        FIFO(" (FIFO peers)"),
        LIFO(" (LIFO peers)"),
        VIRTUAL(" (virtual threads)"),
        SEQUENTIAL(" (sequential executors)"),
        HASHED(" (hashed threads)"),
        /** For a figure that should be zero, and so has no ratio. */
        NONE("");

        final String suffix;

        Peers(String suffix) {
            this.suffix = suffix;
        }

        boolean include(Contender contender) {
            return switch (this) {
                case ALL, FASTEST -> contender != Contender.MILLPOND && contender != Contender.VIRTUAL;
                case FIFO -> ALL.include(contender) && !LIFO.include(contender);
                case LIFO -> contender == Contender.FJP_LIFO;
                case VIRTUAL -> contender == Contender.VIRTUAL;
                case SEQUENTIAL -> ALL.include(contender) && !HASHED.include(contender);
                case HASHED -> contender == Contender.HASHED;
                case NONE -> false;
            };
        }
    }

    sealed interface Target {}

    /** The best peer's figure divided by Millpond's must reach this. */
    record LeastRatio(double ratio) implements Target {}

    /** Millpond's own figure must stay below this. */
    record Under(double limit) implements Target {}

    /** Published for comparison only. */
    record None() implements Target {}
}
