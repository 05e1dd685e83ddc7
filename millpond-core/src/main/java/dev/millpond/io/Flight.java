package dev.millpond.io;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.group.Call;
import java.nio.channels.AsynchronousSocketChannel;
import org.jspecify.annotations.Nullable;

/** One operation, from its announcement to its callback. The group's lock guards it until that starts. */
final class Flight<V extends @Nullable Object, A extends @Nullable Object> extends Call
        implements Operation<V>, Completion<A> {
    private final IoSource<?, A> io;
    private final A attachment;
    private boolean cancelled;

    /** The thread that is inside the call which starts the operation. Only that thread acts on this and the next. */
    @Nullable
    Thread starter;

    boolean starterWasInterrupted;
    int discardsBefore;
    boolean hasEnded;
    boolean closesChannel;

    @Nullable
    Object result;

    @Nullable
    Throwable failure;

    Flight(IoSource<?, A> io, @Nullable Object context, A attachment) {
        super(io, context);
        this.io = io;
        this.attachment = attachment;
    }

    @Override
    public void completed(V value, @Nullable Object unused) {
        io.land(this, value, null);
        noteInterrupt();
    }

    @Override
    public void failed(Throwable cause, @Nullable Object unused) {
        io.land(this, null, Arguments.present("cause", cause));
        noteInterrupt();
    }

    /** A channel clears the interrupt of a thread that has run a handler, even if that is the starter's, and meant for its task. */
    void noteInterrupt() {
        if (starter == Thread.currentThread() && Thread.currentThread().isInterrupted()) {
            starterWasInterrupted = true;
        }
    }

    @Override
    public boolean withdraw() {
        return io.withdraw(this);
    }

    @Override
    protected void prepare() {
        cancelled = io.discards != discardsBefore;
        if (closesChannel) {
            io.closeChannel();
        }
    }

    @Override
    protected void call() {
        io.deliver(this);
    }

    @Override
    public A attachment() {
        return attachment;
    }

    @Override
    public @Nullable Throwable failure() {
        return failure;
    }

    @Override
    public @Nullable Object result() {
        return result;
    }

    @Override
    public long bytes() {
        return resultAs(Number.class, "count of bytes").longValue();
    }

    @Override
    public AsynchronousSocketChannel accepted() {
        return resultAs(AsynchronousSocketChannel.class, "connection");
    }

    private <T> T resultAs(Class<T> type, String what) {
        if (result == null || !type.isInstance(result)) {
            throw new IllegalStateException(
                    "The operation " + (failure == null ? "gave " + result : "failed") + ", so there is no " + what,
                    failure);
        }
        return type.cast(result);
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public String toString() {
        return "Completion[" + (failure == null ? result : failure) + (cancelled ? ", cancelled]" : "]");
    }
}
