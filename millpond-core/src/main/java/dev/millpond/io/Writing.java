package dev.millpond.io;

import java.nio.ByteBuffer;
import java.nio.channels.CompletionHandler;
import org.jspecify.annotations.Nullable;

/** Repeats a write that ends short, so that its operation completes only with the buffer empty. */
final class Writing implements CompletionHandler<Integer, @Nullable Object> {
    /** One write to the channel. */
    interface Step {
        void write(int bytesDone, Writing handler);
    }

    private final Flight<Integer, ?> flight;
    private final ByteBuffer buffer;
    private final Step step;
    private int bytesDone;

    private Writing(Flight<Integer, ?> flight, ByteBuffer buffer, Step step) {
        this.flight = flight;
        this.buffer = buffer;
        this.step = step;
    }

    static void start(Operation<Integer> operation, ByteBuffer buffer, Step step) {
        step.write(0, new Writing((Flight<Integer, ?>) operation, buffer, step));
    }

    @Override
    public void completed(Integer bytes, @Nullable Object unused) {
        bytesDone += bytes;
        if (!buffer.hasRemaining()) {
            flight.completed(bytesDone, null);
            return;
        }
        flight.noteInterrupt();
        try {
            step.write(bytesDone, this);
        } catch (Throwable failure) {
            flight.failed(failure, null);
        }
    }

    @Override
    public void failed(Throwable failure, @Nullable Object unused) {
        flight.failed(failure, null);
    }
}
