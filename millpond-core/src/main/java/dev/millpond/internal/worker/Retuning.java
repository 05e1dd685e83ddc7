package dev.millpond.internal.worker;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Lets the testkit change the tuning of a pool as it is built, with no public setting and no change to the builder. */
public final class Retuning {
    private static final ThreadLocal<UnaryOperator<Tuning>> PENDING = new ThreadLocal<>();

    private Retuning() {}

    /** Applies the change to the first pool that {@code build} makes on this thread. */
    static <P> P during(UnaryOperator<Tuning> change, Supplier<P> build) {
        PENDING.set(change);
        try {
            return build.get();
        } finally {
            PENDING.remove();
        }
    }

    /** Returns the tuning for the pool that the calling thread is building. */
    public static Tuning apply(Tuning tuning) {
        UnaryOperator<Tuning> change = PENDING.get();
        PENDING.remove();
        return change == null ? tuning : change.apply(tuning);
    }
}
