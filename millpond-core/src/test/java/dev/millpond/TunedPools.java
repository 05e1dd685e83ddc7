package dev.millpond;

import dev.millpond.internal.worker.Tuning;
import java.util.function.UnaryOperator;

/** Lets the tests of other packages change a pool's tuning. */
public final class TunedPools {
    private TunedPools() {}

    public static PoolBuilder builder(UnaryOperator<Tuning> change) {
        return Pool.builder().tuning(change);
    }
}
