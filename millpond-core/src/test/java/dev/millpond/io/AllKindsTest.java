package dev.millpond.io;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Eventually.eventually;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.Alarm;
import dev.millpond.Group;
import dev.millpond.Pool;
import dev.millpond.Priority;
import dev.millpond.support.Gate;
import dev.millpond.waits.Event;
import dev.millpond.waits.Watch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks, work items, alarms, watches and I/O on one pool. */
class AllKindsTest extends IoFixture {
    enum Kind {
        TASK,
        WORK,
        ALARM,
        WATCH,
        FILE,
        SOCKET
    }

    enum Place {
        SHARED_POOL,
        OWN_POOL,
        ONE_THREAD,
        LOOP,
        GROUP_EACH
    }

    private static final int KINDS = Kind.values().length;
    private static final int FLOODERS = 8;

    @ParameterizedTest
    @EnumSource
    void anEndlessFloodOfOneKindShutsOutNoOther(Place place) throws Exception {
        for (Kind flooding : Kind.values()) {
            Supplier<Group> homes = homesIn(place);
            var served = new CountDownLatch(KINDS);
            List<Runnable> probes = oneOfEach(homes, served::countDown);

            try (var flood = new Flood(flooding, homes.get())) {
                flood.awaitFullFlow();
                probes.forEach(Runnable::run);
                awaitZero(served);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void floodsOfAllKindsFlowAtOnce(Place place) throws Exception {
        Supplier<Group> homes = homesIn(place);
        List<Flood> floods = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            floods.add(closeLater(new Flood(kind, homes.get())));
        }

        floods.forEach(Flood::awaitFullFlow);
    }

    @Test
    void aBacklogOfOneKindDoesNotHaveToEndBeforeTheOthersStart() throws Exception {
        int backlog = 2_000;
        for (Kind flooding : List.of(Kind.TASK, Kind.WORK, Kind.FILE)) {
            Group loop = pool.group("loop").limit(1).build();
            loop.pause();
            var done = new AtomicInteger();
            List<Integer> doneBeforeProbe = new CopyOnWriteArrayList<>();
            Runnable flooder = trigger(flooding, loop, pool, done::incrementAndGet);
            for (int i = 0; i < backlog; i++) {
                flooder.run();
            }
            awaitPending(loop, backlog);
            queueOneOfEach(loop, () -> doneBeforeProbe.add(done.get()));

            loop.resume();
            loop.drain();

            // A task keeps its place behind other tasks, so it alone may be last.
            assertThat(doneBeforeProbe)
                    .as("behind a backlog of %s", flooding)
                    .hasSize(KINDS)
                    .filteredOn(before -> before == backlog)
                    .hasSize(flooding == Kind.TASK ? 1 : 0);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void allKindsShareOneLimit(boolean onTheSharedPool) throws Exception {
        Pool host = onTheSharedPool ? Pool.shared() : pool(KINDS, KINDS);
        Group limited = own(host.group("limited").limit(2).build());
        Gate gate = gate();
        limited.pause();
        queueOneOfEach(limited, gate::hold);

        limited.resume();
        gate.awaitArrivals(2);
        host.submit(NOTHING).get();

        assertThat(limited.snapshot().pending()).isEqualTo(KINDS - 2);
        gate.open();
        limited.drain();
        assertThat(gate.arrivals()).isEqualTo(KINDS);
    }

    @Test
    void allKindsShareTheWorkersAndKeepTheirGroupsPriority() throws Exception {
        Pool single = pool(1, 1);
        Thread worker = single.submit(Thread::currentThread).get();
        Gate gate = occupy(single, 1);
        List<Priority> order = new CopyOnWriteArrayList<>();
        Set<Thread> ranOn = ConcurrentHashMap.newKeySet();
        for (Priority priority : List.of(Priority.LOW, Priority.HIGH)) {
            queueOneOfEach(single.group(priority.name()).priority(priority).build(), () -> {
                order.add(priority);
                ranOn.add(Thread.currentThread());
            });
        }

        gate.open();
        single.drain();

        assertThat(ranOn).containsExactly(worker);
        assertThat(order).hasSize(2 * KINDS);
        // A lower priority gets the odd start, so that it never starves.
        assertThat(order.subList(0, KINDS + 1))
                .filteredOn(Priority.HIGH::equals)
                .hasSize(KINDS);
    }

    private Supplier<Group> homesIn(Place place) {
        Group home = switch (place) {
            case SHARED_POOL -> Pool.shared();
            case OWN_POOL -> build(Pool.builder());
            case ONE_THREAD, GROUP_EACH -> pool(1, 1);
            case LOOP -> pool.group("loop").limit(1).build();
        };
        return () -> place == Place.GROUP_EACH ? home.group("own").build() : home;
    }

    private List<Runnable> oneOfEach(Supplier<Group> homes, Runnable callback) throws Exception {
        List<Runnable> triggers = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            Group home = homes.get();
            triggers.add(trigger(kind, home, home, callback));
        }
        return triggers;
    }

    /** For a group that cannot start anything. */
    private void queueOneOfEach(Group home, Runnable callback) throws Exception {
        long before = home.snapshot().pending();
        for (Kind kind : Kind.values()) {
            trigger(kind, home, pool, callback).run();
        }
        awaitPending(home, before + KINDS);
    }

    private static void awaitPending(Group home, long count) {
        eventually(() -> assertThat(home.snapshot().pending()).isEqualTo(count));
    }

    /** Returns what causes one run of the callback. */
    private Runnable trigger(Kind kind, Group home, Group channelHost, Runnable callback) throws Exception {
        return switch (kind) {
            case TASK -> () -> home.execute(callback);
            case WORK -> closeLater(home.work(callback))::submit;
            case ALARM -> {
                Alarm alarm = closeLater(home.alarm(callback));
                yield () -> alarm.arm(ZERO);
            }
            case WATCH -> {
                Watch watch = closeLater(Watch.in(home, wakeup -> callback.run()));
                Event event = Event.autoReset(false);
                yield () -> {
                    watch.arm(event);
                    event.set();
                };
            }
            case FILE -> {
                FileIo<String> file = closeLater(FileIo.in(home, fileOn(channelHost), (self, done) -> callback.run()));
                yield () -> file.write(bytes("x"), 0, "write");
            }
            case SOCKET -> {
                Link link = link(channelsOn(channelHost));
                // A read at the end of the stream can be repeated for ever.
                link.far().close();
                SocketIo<String> socket = closeLater(SocketIo.in(home, link.near(), (self, done) -> callback.run()));
                yield () -> socket.read(room(), "read");
            }
        };
    }

    /** More callbacks than a small pool has workers, each of which causes itself again. */
    private final class Flood implements AutoCloseable {
        private final AtomicInteger runs = new AtomicInteger();
        private final AtomicInteger flowing = new AtomicInteger(FLOODERS);
        private volatile boolean stopped;

        Flood(Kind kind, Group home) throws Exception {
            for (int i = 0; i < FLOODERS; i++) {
                var again = new AtomicReference<Runnable>();
                again.set(trigger(kind, home, home, () -> {
                    runs.incrementAndGet();
                    if (stopped) {
                        flowing.decrementAndGet();
                    } else {
                        again.get().run();
                    }
                }));
                again.get().run();
            }
        }

        void awaitFullFlow() {
            int before = runs.get();
            eventually(() -> assertThat(runs).hasValueGreaterThan(before + 10 * FLOODERS));
        }

        @Override
        public void close() {
            stopped = true;
            eventually(() -> assertThat(flowing).hasValue(0));
        }
    }
}
