package dev.millpond;

import dev.millpond.internal.group.Call;
import dev.millpond.internal.group.Home;
import dev.millpond.internal.group.Source;
import dev.millpond.internal.lock.Mutex;
import org.jspecify.annotations.Nullable;

/** A work item. Its submissions are one call, repeated, unless each has a context of its own. */
final class WorkSource extends Source implements Work {
    private final Runnable callback;
    private final Call bare = new Run(null);

    WorkSource(Home home, Runnable callback) {
        super(home, callback);
        this.callback = callback;
    }

    @Override
    protected String kind() {
        return "work item";
    }

    @Override
    public void submit() {
        Object context = capture();
        Call call = context == null ? bare : new Run(context);
        boolean placed;
        Mutex lock = lock();
        try {
            placed = admits() && enqueue(call, 1);
        } finally {
            lock.unlock();
        }
        if (placed) {
            node.engine().callForTurn();
        }
    }

    private final class Run extends Call {
        Run(@Nullable Object context) {
            super(WorkSource.this, context);
        }

        @Override
        protected void call() {
            callback.run();
        }
    }
}
