package dev.millpond.internal.wait;

import dev.millpond.internal.queue.Chain;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Log;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A watch service's having a key ready. All the waits for one service, from any pool, share a {@link Feed}.
 *
 * <p><b>Invariant.</b> A key that is taken from the service is accepted by a waiter or put back, so none is lost. One lock, on the
 * map of feeds, guards them all.
 */
public record Keys(WatchService service) implements Target {
    private static final ReentrantLock LOCK = new ReentrantLock();

    /** Holds a service only while it has a waiter, a thread or a spare key. */
    private static final IdentityHashMap<WatchService, Feed> FEEDS = new IdentityHashMap<>();

    @Override
    public void add(Waiter waiter, boolean once) {
        withFeed(feed -> feed.add(waiter, once));
    }

    @Override
    public void remove(Waiter waiter) {
        withFeed(feed -> {
            if (feed.waiters.remove(waiter) && feed.waiters.isEmpty()) {
                feed.rouse();
            }
        });
    }

    @Override
    public void giveBack(Object token) {
        if (token instanceof WatchKey key) {
            withFeed(feed -> {
                feed.offer(key);
                feed.rouse();
            });
        }
    }

    private void withFeed(Consumer<Feed> action) {
        LOCK.lock();
        try {
            Feed feed = FEEDS.computeIfAbsent(service, unused -> new Feed());
            try {
                action.accept(feed);
            } finally {
                if (feed.waiters.isEmpty() && feed.spare.isEmpty() && feed.host == null) {
                    FEEDS.remove(service);
                }
            }
        } finally {
            LOCK.unlock();
        }
    }

    /** One service's waiters, and the thread that takes keys for them. That belongs to a waiter's pool, and is replaced if the pool ends. */
    private final class Feed {
        final Chain<Waiter> waiters = new Chain<>();

        /** The keys that the service would not take back, since their directories have gone. */
        final Queue<WatchKey> spare = new ArrayDeque<>(0);

        @Nullable
        Engine host;

        private volatile @Nullable Thread thread;

        void add(Waiter waiter, boolean once) {
            if (waiter.hasEnded()) {
                return;
            }
            boolean wasIdle = waiters.isEmpty();
            waiters.add(waiter);
            try {
                // The service first, which is how a close shows.
                WatchKey ready = service.poll();
                ready = ready == null ? spare.poll() : ready;
                if (ready != null) {
                    offer(ready);
                }
            } catch (ClosedWatchServiceException closed) {
                endAll();
            }
            if (once) {
                waiters.remove(waiter);
            } else if (host == null) {
                start();
            } else if (wasIdle && !waiters.isEmpty()) {
                rouse();
            }
        }

        void offer(WatchKey key) {
            boolean taken = false;
            try {
                for (Waiter waiter = waiters.first(); waiter != null && !taken; waiter = waiters.first()) {
                    taken = waiter.deliver(key);
                    waiters.remove(waiter);
                }
            } finally {
                // A key with events goes back into the service's queue.
                if (!taken && !key.reset()) {
                    keepUnlessClosed(key);
                }
            }
        }

        private void keepUnlessClosed(WatchKey key) {
            spare.add(key);
            try {
                WatchKey other = service.poll();
                if (other != null && !other.reset()) {
                    spare.add(other);
                }
            } catch (ClosedWatchServiceException closed) {
                spare.clear();
            }
        }

        private void endAll() {
            spare.clear();
            waiters.forEach(waiter -> {
                waiter.deliver(Waiter.CLOSED);
                waiters.remove(waiter);
            });
        }

        void rouse() {
            Thread listener = thread;
            if (listener != null) {
                listener.interrupt();
            }
        }

        private void start() {
            for (Waiter waiter = waiters.first(); waiter != null && host == null; waiter = waiters.first()) {
                Engine engine = waiter.engine();
                if (!waiter.hasEnded()
                        && engine.crew.startListener(
                                body -> engine.settings.threads().listener(body, "watcher"),
                                () -> listen(engine),
                                this::rouse)) {
                    host = engine;
                } else {
                    waiters.remove(waiter);
                }
            }
        }

        private void listen(Engine engine) {
            thread = Thread.currentThread();
            for (boolean rested = false; ; ) {
                boolean wanted;
                LOCK.lock();
                try {
                    wanted = !waiters.isEmpty();
                    if (engine.lifecycle.isDrained() || (rested && !wanted)) {
                        leave(engine);
                        return;
                    }
                } finally {
                    LOCK.unlock();
                }
                rested = await(engine, wanted);
            }
        }

        /** Returns whether the keep-alive has passed with nobody waiting. Any change interrupts this. */
        private boolean await(Engine engine, boolean wanted) {
            try {
                if (!wanted) {
                    TimeUnit.NANOSECONDS.sleep(engine.settings.keepAliveNanos());
                    return true;
                }
                WatchKey key = service.take();
                withFeed(feed -> offer(key));
            } catch (InterruptedException changed) {
                return false;
            } catch (ClosedWatchServiceException closed) {
                withFeed(feed -> endAll());
                return true;
            } catch (Throwable trouble) {
                Log.trouble(engine, "could not take a key from a watch service, and will try again", trouble);
                LockSupport.parkNanos(this, TimeUnit.SECONDS.toNanos(1));
            }
            return false;
        }

        private void leave(Engine engine) {
            thread = null;
            try {
                withFeed(feed -> {
                    host = null;
                    start();
                });
            } catch (Throwable noThread) {
                Log.trouble(engine, "could not hand a watch service over to another pool", noThread);
            }
        }
    }
}
