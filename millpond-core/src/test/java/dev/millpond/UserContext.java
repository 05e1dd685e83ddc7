package dev.millpond;

import java.util.concurrent.atomic.AtomicInteger;

/** A context hook that carries the name of a user, and counts the scopes entered and those left on the same thread. */
final class UserContext implements ContextHook {
    @SuppressWarnings("ThreadLocalUsage") // Each hook must have its own.
    final ThreadLocal<String> user = ThreadLocal.withInitial(() -> "nobody");

    final AtomicInteger entered = new AtomicInteger();
    final AtomicInteger left = new AtomicInteger();

    @Override
    public Captured capture() {
        String captured = user.get();
        return () -> {
            String outer = user.get();
            Thread thread = Thread.currentThread();
            user.set(captured);
            entered.incrementAndGet();
            return () -> {
                user.set(outer);
                if (Thread.currentThread().equals(thread)) {
                    left.incrementAndGet();
                }
            };
        };
    }
}
