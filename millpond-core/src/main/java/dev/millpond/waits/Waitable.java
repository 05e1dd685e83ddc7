package dev.millpond.waits;

import static dev.millpond.internal.check.Arguments.present;

import dev.millpond.internal.check.Arguments;
import dev.millpond.internal.wait.Keys;
import dev.millpond.internal.wait.Latch;
import dev.millpond.internal.wait.Readiness;
import dev.millpond.internal.wait.Target;
import java.nio.channels.SelectableChannel;
import java.nio.file.WatchService;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Something that a {@link Watch} can wait for. Any number of watches, from any pools, may wait for the same one. */
public sealed class Waitable permits Event, Permits {
    final Target target;

    Waitable(Target target) {
        this.target = target;
    }

    /**
     * Adapts a stage, which holds each adapter until it ends, so make one and keep it. A wait that ends early leaves the stage alone.
     *
     * @param stage the stage
     * @return what is signalled for good once the stage has ended, normally or not
     */
    public static Waitable of(CompletionStage<?> stage) {
        boolean isJdks = present("stage", stage).getClass() == CompletableFuture.class;
        return new Waitable(new Latch(stage, () -> isJdks && ((CompletableFuture<?>) stage).isDone()));
    }

    /**
     * Adapts a process, by its {@link Process#onExit} stage. The JDK ends that on its common pool, so a wait hears late, or
     * at its time-out, while that is blocked. A wait that ends early leaves the process alone.
     *
     * @param process the process
     * @return what is signalled for good once the process has exited
     */
    public static Waitable of(Process process) {
        boolean isJdks = present("process", process).getClass().getModule().equals(Process.class.getModule());
        return new Waitable(new Latch(process.onExit(), () -> isJdks && !process.isAlive()));
    }

    /**
     * Adapts a watch service. Each wait takes one key, which its callback gets from {@link Wakeup#key} and must reset. One thread
     * serves all the waits for a service. Closing the service ends them as {@link Wakeup.Cause#CLOSED}.
     *
     * @param service the service
     * @return what is signalled while the service has a key ready
     */
    public static Waitable of(WatchService service) {
        return new Waitable(new Keys(present("service", service)));
    }

    /**
     * Adapts a channel. One thread serves all of a pool's waits for channels. Closing the channel ends them as {@link
     * Wakeup.Cause#CLOSED} within a second.
     *
     * @param channel a channel that is not blocking
     * @param operation one of {@link SelectionKey#OP_ACCEPT}, {@code OP_CONNECT}, {@code OP_READ} and {@code OP_WRITE}. Arming for the last two throws {@link IllegalStateException} until a connect has been finished.
     * @return what is signalled while the channel is ready for that
     * @throws IllegalArgumentException if the channel is blocking, now or when a watch is armed, or has no such operation
     */
    public static Waitable of(SelectableChannel channel, int operation) {
        Arguments.check(Integer.bitCount(operation) == 1, "operation must be one of SelectionKey's four", operation);
        return new Waitable(new Readiness(present("channel", channel), operation));
    }
}
