package dev.millpond.internal.wait;

import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;

/** What is signalled for good once a stage has ended. */
public final class Latch extends Signals {
    private final BooleanSupplier hasEnded;

    /** Follows a stage. Since that may lag behind what it stands for, {@code hasEnded} is asked too. It must be quick, and not user code. */
    public Latch(CompletionStage<?> stage, BooleanSupplier hasEnded) {
        super(0, 1, true, false);
        this.hasEnded = hasEnded;
        var unused = stage.whenComplete((result, failure) -> release(1));
    }

    @Override
    public void check() {
        if (isSignalledUnannounced()) {
            release(1);
        }
    }

    @Override
    public boolean isSignalledUnannounced() {
        return hasEnded.getAsBoolean();
    }
}
