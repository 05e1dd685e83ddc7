package dev.millpond.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

/** The wheel against a sorted list. {@link CheckedWheel} holds every call to the rules of order and punctuality. */
@Tag("once")
class WheelPropertiesTest {
    private static final String SEED = "64";
    private static final int CROWD_SIZE = 2 * Nursery.CAPACITY;

    @Provide
    Arbitrary<List<WheelMove>> runs() {
        return WheelMove.runs();
    }

    @Provide
    Arbitrary<Long> spans() {
        return WheelMove.spans(Long.SIZE - 1);
    }

    @Property(seed = SEED, tries = 2000, edgeCases = EdgeCasesMode.NONE)
    void agreesWithASortedList(@ForAll("spans") long start, @ForAll("runs") List<WheelMove> moves) {
        CheckedWheel wheel = new CheckedWheel();
        wheel.advanceTo(start);
        moves.forEach(move -> move.applyTo(wheel));
        wheel.checkContents();

        wheel.keepTimeUntil(CheckedWheel.END_OF_TIME, Level.CROWD);
        assertThat(wheel.armed()).allMatch(node -> node.deadline() == TimerNode.NEVER);
    }

    @Property(seed = SEED, tries = 200)
    void equalDeadlinesKeepTheirArmingOrderAcrossLevels(
            @ForAll("spans") long span, @ForAll @IntRange(min = 1, max = 2 * Level.CROWD) int batch) {
        CheckedWheel wheel = new CheckedWheel();
        long deadline = Math.min(span, CheckedWheel.END_OF_TIME);
        // Each batch is armed from nearer, and so into a finer level.
        for (long distance = deadline; distance > 0; distance >>>= 8) {
            wheel.keepTimeUntil(deadline - distance, batch);
            for (int count = 0; count < batch; count++) {
                wheel.arm(deadline);
            }
        }
        wheel.keepTimeUntil(deadline, batch);
        assertThat(wheel.armed()).isEmpty();
    }

    @Property(seed = SEED, tries = 20)
    void oneCallMovesNoMoreTimersThanItsBudget(
            @ForAll @IntRange(min = 12, max = 60) int scale,
            @ForAll @IntRange(max = 52) int narrowing,
            @ForAll @IntRange(min = 256, max = 512) int budget) {
        CheckedWheel wheel = new CheckedWheel();
        List<Node> crowd = armCrowd(wheel, scale, narrowing);
        wheel.advanceTo(CheckedWheel.END_OF_TIME);
        // The first call also empties the nursery.
        for (int allowed = budget + Nursery.CAPACITY; !wheel.armed().isEmpty(); allowed = budget) {
            int[] before = crowd.stream().mapToInt(Node::tier).toArray();
            wheel.step(budget);
            long moved = IntStream.range(0, before.length)
                    .filter(index -> crowd.get(index).tier() != before[index])
                    .count();
            assertThat(moved).as("timers moved by one call").isBetween(1L, (long) allowed);
        }
    }

    @Property(seed = SEED, tries = 30)
    void aCascadeDoesNotHoldBackANearerTimer(
            @ForAll @IntRange(min = 12, max = 60) int scale, @ForAll @IntRange(max = 52) int narrowing) {
        int budget = 8;
        CheckedWheel wheel = new CheckedWheel();
        armCrowd(wheel, scale, narrowing);
        long crowdDue = wheel.armed().get(0).deadline();
        wheel.advanceTo(wheel.attention());
        assertThat(wheel.now()).as("when the cascade starts").isLessThan(crowdDue);
        wheel.step(budget);

        Node nearer = wheel.arm(wheel.now() + (crowdDue - wheel.now()) / 4);
        wheel.advanceTo(nearer.deadline());
        assertThat(wheel.step(budget)).as("what the first call passes on").containsExactly(nearer);
        assertThat(wheel.attention()).as("when the unfinished cascade goes on").isLessThanOrEqualTo(wheel.now());
    }

    @Property(seed = SEED, tries = 30)
    void aCrowdIsCascadedBeforeItIsDue(
            @ForAll @IntRange(min = 12, max = 60) int scale, @ForAll @IntRange(max = 52) int narrowing) {
        int budget = CROWD_SIZE / 4;
        CheckedWheel wheel = new CheckedWheel();
        armCrowd(wheel, scale, narrowing);
        Node first = wheel.armed().get(0);
        wheel.keepTimeUntil(first.deadline() - 1, budget);

        wheel.advanceTo(first.deadline());
        assertThat(wheel.step(budget)).as("what the first call passes on").startsWith(first);
    }

    /** Arms a crowd that shares one bucket, spread over a 256th of its distance, or narrowed by so many more bits. */
    private static List<Node> armCrowd(CheckedWheel wheel, int scale, int narrowing) {
        return new Random(scale)
                .longs(CROWD_SIZE, 0, 1L << Math.max(0, scale - 8 - narrowing))
                .mapToObj(offset -> wheel.arm((3L << scale) + offset))
                .toList();
    }
}
