package dev.millpond.internal.sizing;

import java.util.ArrayList;
import java.util.List;

/** A step that no worker gets past until all the parties have reached it. */
final class Barrier implements Task {
    private final int parties;
    private final List<Runnable> arrived = new ArrayList<>();

    Barrier(int parties) {
        this.parties = parties;
    }

    @Override
    public void run(Worker worker, Runnable then) {
        worker.block(this);
        arrived.add(() -> worker.resume(then));
        if (arrived.size() == parties) {
            arrived.forEach(party -> worker.machine.after(0, party));
            arrived.clear();
        }
    }
}
