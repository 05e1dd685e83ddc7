package dev.millpond.waits;

import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.waits.Wakeup.Cause.SIGNALLED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Group;
import dev.millpond.GroupBuilder;
import dev.millpond.Pool;
import dev.millpond.support.Caller;
import dev.millpond.support.Fixture;
import dev.millpond.support.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Watches of two pools and blocking threads compete for permits. Each permit is reported once, or is still there at the end. */
class PermitStressTest extends Fixture {
    private static final int STEPS = 1_000;
    private static final int PLENTY = 10_000;
    private static final int WATCHES_PER_GROUP = 3;

    private final Permits permits = Permits.of(0, Integer.MAX_VALUE);
    private final Permits decoy = Permits.of(0, 1);
    private final List<Group> groups = new ArrayList<>();
    private final List<Watch> watches = new ArrayList<>();
    private final AtomicLong released = new AtomicLong();
    private final AtomicLong taken = new AtomicLong();
    private final AtomicLong overlaps = new AtomicLong();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void everyPermitIsAccountedFor(long seed) throws Exception {
        var random = new SplittableRandom(seed);
        List<Pool> pools = List.of(pool(0, 3), pool(1, 1));
        groups.addAll(pools);
        pools.forEach(pool -> groups.add(pool.group("loop").limit(1).build()));
        for (Group group : groups) {
            for (int i = 0; i < WATCHES_PER_GROUP; i++) {
                watches.add(Watch.in(group, new Taker(random.split())));
            }
        }

        runTogether(random, this::release, this::block, this::block, this::meddle, this::meddle, this::discard);
        // With permits to spare, only a wait that has lost its signal or its time-out stays armed.
        permits.release(PLENTY);
        released.addAndGet(PLENTY);
        eventually(() -> assertThat(watches).noneMatch(Watch::isArmed));
        for (Watch watch : watches) {
            watch.discardAndClose();
        }
        for (Pool pool : pools) {
            finish(pool);
        }

        assertThat(taken.get() + permits.available()).isEqualTo(released.get());
        assertThat(taken).hasPositiveValue();
        assertThat(overlaps).hasValue(0);
        assertThat(pools)
                .map(Pool::snapshot)
                .allSatisfy(counts ->
                        assertThat(counts.completed() + counts.cancelled()).isEqualTo(counts.accepted()));
    }

    private interface Actor {
        void step(SplittableRandom random) throws InterruptedException;
    }

    private static void runTogether(SplittableRandom random, Actor... actors) throws Exception {
        var start = new CyclicBarrier(actors.length);
        List<Caller<?>> callers = new ArrayList<>();
        for (Actor actor : actors) {
            SplittableRandom share = random.split();
            callers.add(Caller.start(() -> {
                for (int step = 0; step < STEPS; step++) {
                    if (step % 100 == 0) {
                        // Keeps them in step, or on few processors each would be done before the next began.
                        start.await();
                    }
                    actor.step(share);
                }
                return null;
            }));
        }
        for (Caller<?> caller : callers) {
            caller.result();
        }
    }

    private void release(SplittableRandom random) {
        int count = random.nextInt(1, 4);
        released.addAndGet(count);
        permits.release(count);
        LockSupport.parkNanos(random.nextInt(2) * 10_000L);
    }

    private void block(SplittableRandom random) throws InterruptedException {
        if (random.nextBoolean() ? permits.tryAcquire() : permits.tryAcquire(moment(random))) {
            taken.incrementAndGet();
        }
    }

    private void meddle(SplittableRandom random) {
        Watch watch = watches.get(random.nextInt(watches.size()));
        switch (random.nextInt(5)) {
            case 0 -> watch.disarm();
            case 1 -> watch.discardPending();
            case 2 -> watch.arm(decoy, moment(random));
            default -> arm(watch, random);
        }
        LockSupport.parkNanos(random.nextInt(2) * 10_000L);
    }

    private void discard(SplittableRandom random) {
        Group group = groups.get(random.nextInt(groups.size()));
        if (random.nextInt(4) > 0) {
            group.discardPending();
            return;
        }
        // A limit on running time sends callbacks by another path.
        GroupBuilder builder = group.group("short-lived");
        Group child = (random.nextBoolean() ? builder.maxRunTime(Duration.ofHours(1)) : builder).build();
        for (int i = 0; i < WATCHES_PER_GROUP; i++) {
            arm(Watch.in(child, this::count), random);
        }
        Threads.spin(moment(random).toNanos());
        switch (random.nextInt(4)) {
            case 0 -> child.shutdown();
            case 1 -> child.shutdownNow();
            case 2 -> child.close(Duration.ZERO);
            default -> child.discardAndClose();
        }
    }

    private void count(Wakeup wakeup) {
        if (wakeup.cause() == SIGNALLED) {
            taken.incrementAndGet();
        }
    }

    private void arm(Watch watch, SplittableRandom random) {
        switch (random.nextInt(4)) {
            case 0 -> watch.arm(permits);
            case 1 -> watch.arm(permits, Duration.ZERO);
            case 2 -> watch.arm(permits, Instant.now().plus(moment(random)));
            default -> watch.arm(permits, moment(random));
        }
    }

    private static Duration moment(SplittableRandom random) {
        return Duration.ofNanos(random.nextInt(1, 100_000));
    }

    /** One watch's callback. */
    private final class Taker implements Consumer<Wakeup> {
        private final SplittableRandom random;
        private final AtomicBoolean running = new AtomicBoolean();

        Taker(SplittableRandom random) {
            this.random = random;
        }

        @Override
        public void accept(Wakeup wakeup) {
            if (running.getAndSet(true)) {
                overlaps.incrementAndGet();
            }
            count(wakeup);
            if (random.nextInt(4) > 0) {
                arm(wakeup.watch(), random);
            }
            running.set(false);
        }
    }
}
