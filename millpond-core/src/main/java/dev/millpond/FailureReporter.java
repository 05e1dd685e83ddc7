package dev.millpond;

import dev.millpond.internal.worker.Failures;
import dev.millpond.internal.worker.Log;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Takes a failure to the user's handler or to the log. Nothing that the user's code throws on the way gets out. */
record FailureReporter(String poolName, @Nullable ErrorHandler handler) implements Failures {
    @Override
    public void threadFailed(Throwable failure) {
        if (handler != null) {
            taskFailed("starting a thread", failure);
        }
    }

    @Override
    public void taskFailed(Object task, Throwable failure) {
        String name = nameOf(task);
        if (handler == null) {
            log(name, failure);
        }
        try {
            if (handler != null) {
                handler.onFailure(name, failure);
            } else {
                tellUncaughtHandler(failure);
            }
        } catch (Throwable handlerFailure) {
            if (handler != null) {
                log(name, failure);
            }
            Log.write(Level.ERROR, "The error handler of pool " + Log.quote(poolName) + " threw", handlerFailure);
        }
    }

    private void log(String name, Throwable failure) {
        Log.write(Level.ERROR, "Task " + Log.quote(name) + " failed in pool " + Log.quote(poolName), failure);
    }

    /** Crash reporters listen here. A plain thread group would only print the failure a second time, so it is skipped. */
    private static void tellUncaughtHandler(Throwable failure) {
        Thread thread = Thread.currentThread();
        Thread.UncaughtExceptionHandler uncaught = thread.getUncaughtExceptionHandler();
        if (uncaught.getClass() != ThreadGroup.class || Thread.getDefaultUncaughtExceptionHandler() != null) {
            uncaught.uncaughtException(thread, failure);
        }
    }

    private static String nameOf(Object task) {
        try {
            return String.valueOf(task.toString());
        } catch (Throwable broken) {
            return task.getClass().getName();
        }
    }
}
