package dev.millpond;

import static dev.millpond.support.Eventually.awaitZero;
import static dev.millpond.support.Tasks.NOTHING;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millpond.support.Failures;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Threads use and end the objects of a small tree of groups at random, and every callback must be accounted for. */
class ObjectStressTest extends StressFixture {
    private static final int THREADS = 3;
    private static final int STEPS = 300;
    private static final Duration AMPLE = ofHours(1);

    @Test
    void everyCallbackRunsOrIsDiscardedAndNoneRunsAfterAClose() {
        repeat(random -> {
            var failures = new Failures();
            Pool pool = build(Pool.builder().threads(0, 1 + random.nextInt(4)).errorHandler(failures));
            Group limited = pool.group("limited").limit(2).capacity(0).build();
            List<Place> places = List.of(
                    new Place(pool),
                    new Place(pool.group("plain").build()),
                    new Place(limited),
                    new Place(limited.group("loop").limit(1).build()));
            List<Subject> subjects = new CopyOnWriteArrayList<>();
            places.forEach(
                    place -> Stream.of(ObjectKind.values()).forEach(kind -> subjects.add(new Subject(place, kind))));

            onThreads(THREADS, random, share -> {
                for (int step = 0; step < STEPS; step++) {
                    try {
                        act(share, places, subjects);
                    } catch (RejectedExecutionException refusal) {
                        assertThat(places).anyMatch(place -> place.group.isShutdown());
                    }
                }
            });
            assertThat(pool.close(AMPLE).isClean()).isTrue();

            assertThat(failures.reported()).isEmpty();
            subjects.forEach(Subject::checkCounts);
            Snapshot counts = pool.snapshot();
            assertThat(counts.completed())
                    .isEqualTo(subjects.stream()
                            .mapToLong(subject -> subject.ran.get())
                            .sum());
            assertThat(counts.accepted()).isEqualTo(counts.completed() + counts.cancelled());
            assertThat(counts.pending()).isZero();
        });
    }

    @Test
    void aLoopsCallbackThatDrainsAnotherOfItsObjectsNeverHangsThoughASubmissionRacesWithIt() {
        Group loop = pool(2, 2).group("loop").limit(1).build();
        Work work = loop.work(NOTHING);
        repeat(random -> {
            var draining = new CountDownLatch(1);
            Job<Throwable> drainer = loop.submit(() -> catchThrowable(() -> {
                draining.countDown();
                while (true) {
                    work.drain();
                }
            }));
            awaitZero(draining);
            spin(random.nextInt(5_000));
            work.submit();
            assertThat(drainer.get(30, SECONDS)).isInstanceOf(IllegalStateException.class);
            work.drain();
        });
    }

    private static void act(SplittableRandom random, List<Place> places, List<Subject> subjects) throws Exception {
        int choice = random.nextInt(500);
        if (choice == 0) {
            Place place = places.get(1 + random.nextInt(places.size() - 1));
            place.end(random.nextBoolean(), subjects);
        } else if (choice < 15) {
            Place place = places.get(random.nextInt(places.size()));
            subjects.add(new Subject(place, random.nextBoolean() ? ObjectKind.WORK_ITEM : ObjectKind.ALARM));
        } else {
            subjects.get(random.nextInt(subjects.size())).use(random);
        }
    }

    private static final class Place {
        final Group group;
        final AtomicInteger running = new AtomicInteger();
        volatile boolean ended;

        Place(Group group) {
            this.group = group;
        }

        void end(boolean discard, List<Subject> subjects) {
            CloseReport report = discard ? group.discardAndClose() : group.close(AMPLE);
            ended = true;
            assertThat(report.running()).isEmpty();
            assertThat(report.closed()).doesNotHaveDuplicates();
            List<Object> losers = ShapeFixture.tasksOf(report.discarded());
            subjects.stream()
                    .filter(subject -> losers.contains(subject.object))
                    .forEach(subject -> subject.lostSome = true);
        }
    }

    private static final class Subject implements Runnable {
        final Place place;
        final CallbackSource object;
        final AtomicLong ran = new AtomicLong();
        final AtomicLong queued = new AtomicLong();
        final AtomicLong delayed = new AtomicLong();
        final AtomicLong discarded = new AtomicLong();
        final AtomicInteger running = new AtomicInteger();

        /** Whether a close may have discarded callbacks, since it does not say how many. */
        volatile boolean lostSome;

        volatile boolean freed;

        Subject(Place place, ObjectKind kind) {
            this.place = place;
            this.object = kind.makeIn(place.group, this);
        }

        @Override
        public void run() {
            int ofObject = running.incrementAndGet();
            int ofGroup = place.running.incrementAndGet();
            spin(ran.incrementAndGet() % 8 * 500);
            running.decrementAndGet();
            place.running.decrementAndGet();
            assertThat(freed || place.ended).as("running after a close").isFalse();
            assertThat(object instanceof Alarm && ofObject > 1)
                    .as("an alarm overlaps itself")
                    .isFalse();
            assertThat(ofGroup).isLessThanOrEqualTo(place.group.limit());
        }

        void use(SplittableRandom random) throws InterruptedException {
            int choice = random.nextInt(100);
            if (choice == 0) {
                lostSome = true;
                object.discardAndClose();
                freed = true;
            } else if (choice == 1) {
                object.close();
                object.drain();
                freed = true;
            } else if (choice < 10) {
                object.drain();
            } else if (choice < 20) {
                discarded.addAndGet(object.discardPending());
            } else if (choice < 30 && object instanceof Alarm alarm) {
                alarm.disarm();
            } else {
                trigger(choice < 60 ? ZERO : ofNanos(1 + random.nextInt(100_000)));
            }
        }

        private void trigger(Duration delay) {
            try {
                if (object instanceof Alarm alarm && !delay.isZero()) {
                    alarm.arm(delay);
                    delayed.incrementAndGet();
                } else {
                    ObjectKind.queue(object, 1);
                    // A close may disarm an alarm between its arming and its ringing, however short the delay.
                    (object instanceof Alarm && object.isClosed() ? delayed : queued).incrementAndGet();
                }
            } catch (IllegalStateException refusal) {
                assertThat(object.isClosed()).isTrue();
            }
        }

        void checkCounts() {
            assertThat(object.isClosed()).isTrue();
            assertThat(ran.get() + discarded.get())
                    .as("callbacks of a %s", object.getClass().getSimpleName())
                    .isBetween(lostSome ? 0 : queued.get(), queued.get() + delayed.get());
        }
    }
}
