package dev.millpond.keyed;

import static java.util.Objects.requireNonNull;

import dev.millpond.internal.group.Dispenser;
import dev.millpond.internal.task.Host;
import dev.millpond.internal.task.Outcome;
import dev.millpond.internal.task.Scene;
import org.jspecify.annotations.Nullable;

/**
 * A task of a keyed queue, and its ticket.
 *
 * <pre>
 * HELD, HELD_FOR_A_TIME --> READY --> [PASSED_OVER] --> RUNNING --> GONE
 * </pre>
 *
 * <p>It may also go from any phase before RUNNING. Its {@link Task} state then says how, and settles the race with its ticket's cancel,
 * which does not take the guard first. The call of the handler for a task that has timed out is another item, which is TIMED_OUT throughout.
 */
sealed class Item<R extends @Nullable Object> extends Entry implements TaskTicket<R> {
    /** An item with a context, or with a hold that ends before its time-out. */
    static final class Full<R extends @Nullable Object> extends Item<R> {
        private final @Nullable Object context;
        private final long expiresAt;

        Full(Host host, Object key, int hash, Object value, @Nullable Object context, long expiresAt) {
            super(host, key, hash, value);
            this.context = context;
            this.expiresAt = expiresAt;
        }

        @Override
        @Nullable
        Object context() {
            return context;
        }

        @Override
        long expiresAt() {
            return expiresAt;
        }
    }

    static final byte GONE = 0;
    static final byte HELD = 1;
    static final byte HELD_FOR_A_TIME = 2;
    static final byte READY = 3;

    /** Its turn came while its key was running. */
    static final byte PASSED_OVER = 4;

    static final byte RUNNING = 5;
    static final byte TIMED_OUT = 6;

    byte phase;
    byte rank;

    /** In what order it was passed over. */
    int pass;

    /** Null once it is gone. */
    @Nullable
    Object value;

    /** Links a running item and the next with its key, each to the other. */
    @Nullable
    Item<R> partner;

    /** Where it runs. Its start publishes this. */
    @Nullable
    Scene scene;

    Item(Host host, Object key, int hash, Object value) {
        super(host, key, hash);
        this.value = value;
    }

    @Nullable
    Object context() {
        return null;
    }

    long expiresAt() {
        return deadline();
    }

    final boolean isHeld() {
        return phase == HELD || phase == HELD_FOR_A_TIME;
    }

    final boolean isWaiting() {
        return phase >= HELD && phase <= PASSED_OVER;
    }

    @Override
    public final @Nullable Outcome execute(int runner, Scene scene) {
        this.scene = scene;
        return super.execute(runner, scene);
    }

    @Override
    protected final @Nullable Object invoke(Object key, boolean isCallable) throws Exception {
        return queue().handle(this);
    }

    @Override
    public final @Nullable Object given() {
        Object seen = value;
        return seen == null ? null : new KeyedTask<>(key, seen);
    }

    @Override
    protected final boolean reportsFailure() {
        return true;
    }

    @Override
    protected final void report(Object given, Throwable failure) {
        super.report(given instanceof KeyedTask<?, ?> ? given : requireNonNull(given()), failure);
    }

    @Override
    public final long startsAt() {
        return 0;
    }

    private QueueSource<?, ?, ?> queue() {
        return (QueueSource<?, ?, ?>) Dispenser.of(this);
    }
}
