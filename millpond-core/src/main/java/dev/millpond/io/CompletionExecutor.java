package dev.millpond.io;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Call;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Source;
import dev.millpond.internal.group.Steering;
import dev.millpond.internal.lock.Mutex;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The executor of {@link Io#executor}. A channel loses any completion that its executor turns away, so this one takes them all. */
final class CompletionExecutor extends AbstractExecutorService {
    private final Home home;
    private final Inlet inlet;
    private final AtomicLong unfinished = new AtomicLong();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile boolean shutdown;

    CompletionExecutor(Home home) {
        this.home = home;
        this.inlet = new Inlet(home);
    }

    @Override
    public void execute(Runnable task) {
        Arguments.required(task);
        unfinished.incrementAndGet();
        try {
            if (!inlet.offer(task)) {
                executeLate(task);
            }
        } catch (Throwable outOfMemory) {
            countFinished();
            throw outOfMemory;
        }
    }

    private void executeLate(Runnable task) {
        for (Home above = home.parent(); above != null; above = above.parent()) {
            if (new Inlet(above).offer(task)) {
                return;
            }
        }
        home.engine()
                .settings
                .threads()
                .named(() -> inlet.runAlone(task), home.engine().name() + "-late-completion")
                .start();
    }

    private void countFinished() {
        if (unfinished.decrementAndGet() == 0 && shutdown) {
            terminated.countDown();
        }
    }

    @Override
    public void shutdown() {
        shutdown = true;
        if (unfinished.get() == 0) {
            terminated.countDown();
        }
    }

    /** Discards and interrupts nothing. */
    @Override
    public List<Runnable> shutdownNow() {
        shutdown();
        return new ArrayList<>();
    }

    @Override
    public boolean isShutdown() {
        return shutdown;
    }

    @Override
    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return terminated.await(timeout, unit);
    }

    /** The way into one group. It is no member, so no close or discard touches it. */
    private final class Inlet extends Source {
        Inlet(Home group) {
            super(group, "an I/O executor");
            Steering.keepOrder(node);
        }

        @Override
        protected String kind() {
            return "executor";
        }

        @Override
        protected boolean allowsDiscard() {
            return false;
        }

        @Override
        protected Runnable dress(Call call) {
            return call;
        }

        boolean offer(Runnable task) {
            Call call = new Handler(this, task);
            boolean placed;
            Mutex lock = lock();
            try {
                if (!keepGroupGoing()) {
                    return false;
                }
                placed = enqueue(call, 1);
            } catch (Throwable outOfMemory) {
                reviewWithGroup();
                throw outOfMemory;
            } finally {
                lock.unlock();
            }
            if (placed) {
                node.engine().callForTurnOrLog();
            }
            return true;
        }

        void runAlone(Runnable task) {
            try {
                new Handler(this, task).run();
            } catch (Throwable failure) {
                node.report(null, task, failure);
            }
        }
    }

    private final class Handler extends Call {
        private final Runnable task;

        Handler(Inlet inlet, Runnable task) {
            super(inlet, null);
            this.task = task;
        }

        @Override
        public Object given() {
            return task;
        }

        @Override
        protected void call() {
            try {
                task.run();
            } finally {
                countFinished();
            }
        }
    }
}
