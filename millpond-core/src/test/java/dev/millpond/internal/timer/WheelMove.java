package dev.millpond.internal.timer;

import static dev.millpond.internal.timer.TimerNode.after;

import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** One thing that may happen to a wheel. Each kind makes its own use of the two spans of time and the number. */
record WheelMove(Kind kind, long span, long otherSpan, int number) {
    enum Kind {
        ARM,
        ARM_WITH_A_STALE_CLOCK,
        ARM_IN_THE_PAST,
        ARM_AT_A_TAKEN_DEADLINE,
        ARM_A_CLUSTER,
        CANCEL,
        CANCEL_THE_FIRST_FEW,
        CHURN,
        MOVE,
        STALL,
        STALL_AND_CATCH_UP,
        KEEP_TIME,
        ONE_STEP_AT_ATTENTION,
        ONE_STEP
    }

    /** Returns runs of moves whose spans go up to some number of bits, so that in most runs the moves meet. */
    static Arbitrary<List<WheelMove>> runs() {
        return Arbitraries.integers().between(1, Long.SIZE - 1).flatMap(bits -> {
            Arbitrary<Integer> numbers = Arbitraries.integers().between(1, 3 * Level.CROWD);
            return Combinators.combine(Arbitraries.of(Kind.class), spans(bits), spans(bits), numbers)
                    .as(WheelMove::new)
                    .list()
                    .ofMaxSize(80);
        });
    }

    /** Returns spans of every scale, many of them beside a power of two, where slots and levels have their edges. */
    static Arbitrary<Long> spans(int mostBits) {
        return Arbitraries.integers().between(1, mostBits).flatMap(bits -> {
            long half = 1L << (bits - 1);
            long most = half + (half - 1);
            return Arbitraries.oneOf(Arbitraries.longs().between(half, most), Arbitraries.of(half - 1, half, most));
        });
    }

    void applyTo(CheckedWheel wheel) {
        long now = wheel.now();
        long later = after(now, span);
        List<Node> armed = wheel.armed();
        Node chosen = armed.isEmpty() ? wheel.arm(later) : armed.get(number % armed.size());
        switch (kind) {
            case ARM -> wheel.arm(later);
            case ARM_WITH_A_STALE_CLOCK -> wheel.arm(new Node(later), Math.max(0, now - otherSpan));
            case ARM_IN_THE_PAST -> wheel.arm(Math.max(0, now - span));
            case ARM_AT_A_TAKEN_DEADLINE -> wheel.arm(chosen.deadline());
            case ARM_A_CLUSTER -> {
                Random random = new Random(number);
                for (int count = 0; count < number; count++) {
                    wheel.arm(after(later, random.nextLong(Math.max(1, otherSpan))));
                }
            }
            case CANCEL -> wheel.cancel(chosen);
            case CANCEL_THE_FIRST_FEW ->
                List.copyOf(armed.subList(0, Math.min(number, armed.size()))).forEach(wheel::cancel);
            case CHURN -> wheel.churn(later, Nursery.CAPACITY + Level.CROWD - number);
            case MOVE -> {
                wheel.cancel(chosen);
                chosen.setDeadline(later);
                wheel.arm(chosen, now);
            }
            case STALL -> wheel.advanceTo(later);
            case STALL_AND_CATCH_UP -> {
                wheel.advanceTo(later);
                wheel.catchUp(number);
            }
            case KEEP_TIME -> wheel.keepTimeUntil(later, number);
            case ONE_STEP_AT_ATTENTION -> {
                wheel.advanceTo(Math.min(wheel.attention(), chosen.deadline()));
                wheel.step(number);
            }
            case ONE_STEP -> wheel.step(number);
        }
    }
}
