package dev.millpond;

import static java.util.Objects.requireNonNull;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Occupant;
import dev.millpond.internal.group.Source;
import dev.millpond.internal.task.Task;
import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Errands;
import dev.millpond.internal.worker.Frame;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.Seat;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A callback that has asked for itself. It waits in its frame to be run when the callback returns. */
final class RunningCallback implements Callback, Runnable {
    private final Frame frame;
    private final Seat seat;
    private final @Nullable Object entry;
    private final @Nullable Source source;
    private final Object given;
    private final Deque<AutoCloseable> actions = new ArrayDeque<>(0);
    private boolean runsLong;
    private boolean returned;

    private RunningCallback(Frame frame) {
        this.frame = frame;
        this.seat = requireNonNull(frame.owner.engine().seats.current());
        this.entry = frame.entry();
        this.source = frame instanceof Occupant occupant ? occupant.source() : null;
        this.given = Objects.requireNonNullElse(entry instanceof Task task ? task.given() : entry, Errands.NAME);
    }

    static Callback in(Frame frame) {
        if (frame.onReturn == null) {
            frame.onReturn = new RunningCallback(frame);
        }
        return (Callback) frame.onReturn;
    }

    @Override
    public Group group() {
        checkCaller();
        return (Group) requireNonNull(frame.owner.face);
    }

    @Override
    public OptionalLong id() {
        checkCaller();
        return entry instanceof FullJob<?> job && job.id != 0 ? OptionalLong.of(job.id) : OptionalLong.empty();
    }

    @Override
    public Optional<String> name() {
        checkCaller();
        if (source != null) {
            return Optional.ofNullable(source.givenName());
        }
        return Optional.ofNullable(entry instanceof FullJob<?> job ? job.terms.name() : null);
    }

    @Override
    public Optional<CallbackSource> source() {
        checkCaller();
        return source instanceof CallbackSource object ? Optional.of(object) : Optional.empty();
    }

    @Override
    public long missedTicks() {
        checkCaller();
        return entry instanceof AlarmSource.Ring ring ? ring.missed : 0;
    }

    @Override
    public boolean mayRunLong() {
        checkCaller();
        Engine engine = frame.owner.engine();
        if (!runsLong) {
            seat.standAside();
            runsLong = true;
            engine.callWorkerOrLog();
        }
        return engine.hasSpareWorker();
    }

    @Override
    public void disassociate() {
        checkCaller();
        if (frame instanceof Occupant occupant) {
            occupant.disassociate();
        }
    }

    @Override
    public void onReturn(AutoCloseable action) {
        checkCaller();
        actions.push(Arguments.present("action", action));
    }

    @Override
    public void run() {
        returned = true;
        for (AutoCloseable action = actions.poll(); action != null; action = actions.poll()) {
            try {
                action.close();
            } catch (Throwable failure) {
                frame.owner.report(entry instanceof Task job ? job : null, given, failure);
            }
        }
        if (runsLong) {
            seat.comeBack();
        }
    }

    private void checkCaller() {
        if (Thread.currentThread() != seat.thread) {
            throw new IllegalStateException("A Callback is for use on its own thread, not on "
                    + Log.quote(Thread.currentThread().getName()));
        }
        if (returned) {
            throw new IllegalStateException("A Callback cannot be used once it has returned");
        }
    }
}
