package dev.millpond.examples.rpc;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** One call, and how it ended. */
record Call(RpcClient client, long argument, CompletableFuture<End> end) {
    enum End {
        ANSWERED,
        TIMED_OUT,
        DISCONNECTED,
        /** With a wrong result, a time-out before its time, or any other failure. */
        WRONGLY
    }

    static Call make(RpcClient client, long argument, Duration timeout) {
        long due = System.nanoTime() + timeout.toNanos();
        var end = client.square(argument, timeout).stage().handle((result, failure) -> {
            if (failure == null) {
                return result == argument * argument ? End.ANSWERED : End.WRONGLY;
            }
            return endOf(failure, due);
        });
        return new Call(client, argument, end.toCompletableFuture());
    }

    private static End endOf(Throwable failure, long due) {
        if (failure instanceof TimeoutException && System.nanoTime() - due >= 0) {
            return End.TIMED_OUT;
        }
        return failure instanceof IOException ? End.DISCONNECTED : End.WRONGLY;
    }

    boolean ended(End how) {
        return end.getNow(null) == how;
    }
}
