package dev.millpond.internal.worker;

import java.util.concurrent.locks.ReentrantLock;

/** Changes a pool's bounds on its workers while it runs. */
public final class Rebounding {
    private final Engine engine;
    private final ReentrantLock lock = new ReentrantLock();

    Rebounding(Engine engine) {
        this.engine = engine;
    }

    /** Sets the bounds. If the new minimum cannot be started, it changes them back and throws why. */
    public void setLimits(Limits limits) {
        lock.lock();
        try {
            Limits before = engine.limits();
            try {
                apply(limits);
                engine.hiring.startMinimum();
            } catch (Throwable failure) {
                apply(before);
                throw failure;
            }
        } finally {
            lock.unlock();
            engine.callWorkerIfWorkWaits();
        }
    }

    private void apply(Limits limits) {
        if (limits.max() > 1) {
            engine.backlog.giveUpOrder();
        }
        engine.changeHeadcount(count -> count.setLimits(limits));
        engine.idlers.rouseAll();
        engine.supervisor.rouse();
        engine.hiring.superviseIfElastic();
    }
}
