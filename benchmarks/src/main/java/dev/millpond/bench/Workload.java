package dev.millpond.bench;

import static dev.millpond.bench.contender.Area.GROUPS;
import static dev.millpond.bench.contender.Area.IO;
import static dev.millpond.bench.contender.Area.KEYED;
import static dev.millpond.bench.contender.Area.OBJECTS;
import static dev.millpond.bench.contender.Area.SIZING;
import static dev.millpond.bench.contender.Area.TASKS;
import static dev.millpond.bench.contender.Area.TIMERS;
import static dev.millpond.bench.contender.Area.WAITS;

import dev.millpond.bench.contender.Area;
import dev.millpond.bench.contender.Contender;
import dev.millpond.bench.workload.Footprint;
import dev.millpond.bench.workload.Lateness;
import dev.millpond.bench.workload.Metric;
import dev.millpond.bench.workload.Sizing;
import dev.millpond.bench.workload.Throughput;
import dev.millpond.bench.workload.Trial;
import dev.millpond.bench.workload.Trickle;
import dev.millpond.bench.workload.WakeUps;
import java.time.Duration;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** The catalogue of workloads. {@link Goal#ALL} has their targets. */
enum Workload {
    EXECUTE_1(TASKS),
    EXECUTE_4(TASKS),
    SUBMIT_BATCH(TASKS),
    ROUND_TRIP(TASKS),
    TREE(TASKS),
    TEN_MICROS(TASKS),
    TRICKLE(TASKS),
    CANCEL_1(TIMERS),
    CANCEL_4(TIMERS),
    CANCEL_MILLION(TIMERS),
    CANCEL_BESIDE_MILLION(TIMERS),
    FIRE_MILLION(TIMERS),
    FIRE_SPARSE(TIMERS),
    FIRE_BURST(TIMERS),
    FOOTPRINT(TIMERS),
    BLOCK_BURST(SIZING),
    FIRST_BURST(SIZING),
    MIXED_BURST(SIZING),
    PHASES(SIZING),
    LOOP_1(GROUPS),
    LOOP_10000(GROUPS),
    BOUNDED_1(GROUPS),
    BOUNDED_4(GROUPS),
    PRIORITIES(GROUPS),
    VIRTUAL_GROUP(GROUPS),
    GROUP_FOOTPRINT(GROUPS),
    WORK_ITEM(OBJECTS),
    REARM(OBJECTS),
    REARM_RANDOM(OBJECTS),
    WAKE_EXACT(OBJECTS),
    WAKE_WINDOW(OBJECTS),
    SIGNAL(WAITS),
    SIGNAL_RANDOM(WAITS),
    ECHO(IO),
    ECHO_HANDLERS(IO),
    QUEUE_READY(KEYED),
    QUEUE_1K(KEYED),
    QUEUE_10M(KEYED),
    EXPIRE_1K(KEYED),
    EXPIRE_10M(KEYED),
    REPLIES_1K(KEYED),
    REPLIES_10M(KEYED),
    REPLIES_STAGED(KEYED),
    KEY_FOOTPRINT(KEYED),
    ORDER_10000(KEYED);

    final Area area;

    Workload(Area area) {
        this.area = area;
    }

    boolean runsOn(Contender contender) {
        return contender.covers(area)
                && switch (contender) {
                    case MILLPOND -> this != VIRTUAL_GROUP || Contender.VIRTUAL.covers(area);
                    case FIXED_CPUS -> this == PHASES; // It would take many seconds to lose a burst.
                    case CACHED -> this != PHASES; // That is held against fixed sizes.
                    case SINGLE_THREAD -> this == LOOP_1;
                    case GUAVA_TPE, GUAVA_FJP -> this == LOOP_1 || this == LOOP_10000 || this == ORDER_10000;
                    case HASHED -> this == ORDER_10000;
                    case NETTY_TPE -> this == QUEUE_READY || this == QUEUE_1K || this == EXPIRE_1K;
                    case TPE_ARRAY -> this == BOUNDED_1 || this == BOUNDED_4;
                    case TPE_PRIORITY -> this == PRIORITIES;
                    case VIRTUAL -> this == BLOCK_BURST || this == VIRTUAL_GROUP;
                    case FJP_TIMER, NETTY -> needsTimer();
                    case STPE -> needsTimer() && !isLarge(); // Its heap takes many seconds to lose.
                    case KAFKA -> needsTimer() && this != EXPIRE_1K && this != EXPIRE_10M; // It fires early.
                    default -> true;
                };
    }

    /** Whether it needs more than the usual heap. */
    boolean isLarge() {
        return this == QUEUE_10M || this == EXPIRE_10M || this == REPLIES_10M;
    }

    private boolean needsTimer() {
        return area == TIMERS || this == REARM || this == REARM_RANDOM || (area == KEYED && this != ORDER_10000);
    }

    Map<Metric, Double> measure(Trial trial) throws RunnerException, InterruptedException {
        return switch (this) {
            case EXECUTE_1 -> Throughput.execute(trial, 1);
            case EXECUTE_4 -> Throughput.execute(trial, 4);
            case SUBMIT_BATCH -> Throughput.submitBatch(trial);
            case ROUND_TRIP -> Throughput.roundTrip(trial);
            case TREE -> Throughput.tree(trial);
            case TEN_MICROS -> Throughput.tenMicros(trial);
            case TRICKLE -> Trickle.measure(trial);
            case CANCEL_1 -> Throughput.armAndCancel(trial, 1, 1_000, 0);
            case CANCEL_4 -> Throughput.armAndCancel(trial, 4, 1_000, 0);
            case CANCEL_MILLION -> Throughput.armAndCancel(trial, 1, 1_000_000, 0);
            case CANCEL_BESIDE_MILLION -> Throughput.armAndCancel(trial, 1, 1_000, 1_000_000);
            case FIRE_MILLION -> new Lateness(trial).flood();
            case FIRE_SPARSE -> new Lateness(trial).sparse();
            case FIRE_BURST -> new Lateness(trial).burst();
            case FOOTPRINT -> Footprint.ofTimer(trial);
            case BLOCK_BURST -> new Sizing(trial).blockBurst();
            case FIRST_BURST -> new Sizing(trial).firstBurst();
            case MIXED_BURST -> new Sizing(trial).mixedBurst();
            case PHASES -> new Sizing(trial).phases();
            case LOOP_1 -> Throughput.oneLoop(trial);
            case LOOP_10000 -> Throughput.manyLoops(trial);
            case BOUNDED_1 -> Throughput.bounded(trial, 1);
            case BOUNDED_4 -> Throughput.bounded(trial, 4);
            case PRIORITIES -> Throughput.priorities(trial);
            case VIRTUAL_GROUP -> Throughput.virtualThreads(trial);
            case GROUP_FOOTPRINT -> Footprint.ofGroup(trial);
            case WORK_ITEM -> Throughput.workItem(trial);
            case REARM -> Throughput.rearm(trial, false);
            case REARM_RANDOM -> Throughput.rearm(trial, true);
            case WAKE_EXACT -> WakeUps.measure(trial, Duration.ZERO);
            case WAKE_WINDOW -> WakeUps.measure(trial, Duration.ofMillis(50));
            case SIGNAL -> Throughput.signal(trial, false);
            case SIGNAL_RANDOM -> Throughput.signal(trial, true);
            case ECHO -> Throughput.echo(trial, true);
            case ECHO_HANDLERS -> Throughput.echo(trial, false);
            case QUEUE_READY -> Throughput.addReady(trial);
            case QUEUE_1K -> Throughput.holdAndRun(trial, 1_000);
            case QUEUE_10M -> Throughput.holdAndRun(trial, 10_000_000);
            case EXPIRE_1K -> Throughput.expire(trial, 1_000);
            case EXPIRE_10M -> Throughput.expire(trial, 10_000_000);
            case REPLIES_1K -> Throughput.expectAndComplete(trial, 1_000, false);
            case REPLIES_10M -> Throughput.expectAndComplete(trial, 10_000_000, false);
            case REPLIES_STAGED -> Throughput.expectAndComplete(trial, 1_000, true);
            case KEY_FOOTPRINT -> Footprint.ofKey(trial);
            case ORDER_10000 -> Throughput.orderPerKey(trial);
        };
    }
}
