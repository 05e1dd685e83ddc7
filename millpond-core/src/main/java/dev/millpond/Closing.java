package dev.millpond;

import dev.millpond.internal.worker.Engine;
import dev.millpond.internal.worker.Log;
import java.lang.System.Logger.Level;
import java.util.function.Supplier;

/** The wait inside {@link Pool#close}. */
final class Closing {
    private static final int FRAMES_SHOWN = 8;

    private Closing() {}

    static void close(Engine engine, Supplier<Snapshot> snapshot) {
        if (engine.crew.includes(Thread.currentThread())) {
            throw new IllegalStateException(
                    engine.label() + " cannot be closed by its own task, which it would wait for; call shutdown()");
        }
        engine.lifecycle.shutdown();
        boolean interrupted = false;
        long patience = engine.settings.tuning().closePatience().toNanos();
        while (true) {
            try {
                if (engine.crew.awaitTermination(patience)) {
                    break;
                }
                Log.write(Level.WARNING, whatRemains(engine, snapshot.get()), null);
                patience = Long.MAX_VALUE;
            } catch (InterruptedException e) {
                interrupted = true;
                int discarded = engine.lifecycle.shutdownNow().size();
                if (discarded > 0) {
                    String loss = " discarded " + discarded + " unstarted tasks, because its close was interrupted";
                    Log.write(Level.WARNING, engine.label() + loss, null);
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static String whatRemains(Engine engine, Snapshot snapshot) {
        StringBuilder text = new StringBuilder(engine.label())
                .append(" is still closing. It waits for ")
                .append(snapshot.busyWorkers() + " running, ")
                .append(snapshot.pending() + " pending and ")
                .append(snapshot.scheduled() + " scheduled tasks. Cancel them or call shutdownNow() to stop waiting.");
        for (Thread thread : engine.crew.threads()) {
            StackTraceElement[] stack = thread.getStackTrace();
            if (isInTask(stack)) {
                text.append("\n  ").append(Log.quote(thread.getName()));
                for (int frame = 0; frame < Math.min(stack.length, FRAMES_SHOWN); frame++) {
                    text.append("\n    at ").append(stack[frame]);
                }
            }
        }
        return text.toString();
    }

    private static boolean isInTask(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (frame.getClassName().endsWith(".worker.Sleeper")) {
                return false;
            }
        }
        return true;
    }
}
