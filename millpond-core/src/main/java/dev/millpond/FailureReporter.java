package dev.millpond;

import dev.millpond.internal.worker.Failures;
import dev.millpond.internal.worker.Log;
import dev.millpond.internal.worker.Owner;
import java.lang.System.Logger.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a failure to the user's handler or to the log. Nothing that the user's code throws on the way gets out. */
record FailureReporter(@Nullable ErrorHandler handler) implements Failures {
    @Override
    public void threadFailed(Owner owner, Throwable failure) {
        if (handler != null) {
            taskFailed(owner, null, "starting a thread", failure);
        }
    }

    @Override
    public void taskFailed(Owner owner, @Nullable Object job, Object given, Throwable failure) {
        TaskInfo task = new TaskInfo(owner.name(), job, given, List.of());
        if (handler == null) {
            log(owner, task.name(), failure);
        }
        try {
            if (handler != null) {
                handler.onFailure(task, failure);
            } else {
                tellUncaughtHandler(failure);
            }
        } catch (Throwable handlerFailure) {
            if (handler != null) {
                log(owner, task.name(), failure);
            }
            Log.write(Level.ERROR, "The error handler of " + place(owner) + " threw", handlerFailure);
        }
    }

    private static void log(Owner owner, String name, Throwable failure) {
        Log.write(Level.ERROR, "Task " + Log.quote(name) + " failed in " + place(owner), failure);
    }

    private static String place(Owner owner) {
        String label = owner.label();
        return Character.toLowerCase(label.charAt(0)) + label.substring(1);
    }

    /** Crash reporters listen here. A plain thread group would only print the failure a second time, so it is skipped. */
    private static void tellUncaughtHandler(Throwable failure) {
        Thread thread = Thread.currentThread();
        Thread.UncaughtExceptionHandler uncaught = thread.getUncaughtExceptionHandler();
        if (uncaught.getClass() != ThreadGroup.class || Thread.getDefaultUncaughtExceptionHandler() != null) {
            uncaught.uncaughtException(thread, failure);
        }
    }
}
