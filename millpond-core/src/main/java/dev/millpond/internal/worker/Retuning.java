package dev.millpond.internal.worker;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lets the testkit build a pool with another tuning, for which there is no public setting. The pool's builder fills it in. */
public final class Retuning {
    private static volatile @Nullable BiFunction<Object, UnaryOperator<Tuning>, Object> build;

    private Retuning() {}

    public static void provide(BiFunction<Object, UnaryOperator<Tuning>, Object> buildWith) {
        build = buildWith;
    }

    static Object build(Object builder, UnaryOperator<Tuning> change) {
        return Objects.requireNonNull(build).apply(builder, change);
    }
}
