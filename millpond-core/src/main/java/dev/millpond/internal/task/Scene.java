package dev.millpond.internal.task;

import org.jspecify.annotations.Nullable;

/** Where callbacks run, one after another. The one that is running may leave something here to be done when it returns. */
public class Scene {
    /** Only the running thread touches this. It never throws. */
    public @Nullable Runnable onReturn;

    public Scene() {}

    public final void callbackReturned() {
        if (onReturn != null) {
            runOnReturn();
        }
    }

    private void runOnReturn() {
        for (Runnable action = onReturn; action != null; action = onReturn) {
            onReturn = null;
            action.run();
        }
    }
}
