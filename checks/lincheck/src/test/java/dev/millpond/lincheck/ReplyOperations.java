package dev.millpond.lincheck;

import dev.millpond.keyed.Replies;
import dev.millpond.keyed.Ticket;
import dev.millpond.keyed.Ticket.Admission;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ExecutionException;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

/** A real table of replies, with the operations that Lincheck may call on it. Nothing times out. */
@Param(name = "key", gen = IntGen.class, conf = "1:2")
public final class ReplyOperations {
    private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

    private final Replies<Key, String> replies = Replies.in(PausedGroup.build());
    private Ticket<String> watched;

    @Operation
    public Admission expect(@Param(name = "key") int key) {
        return replies.expect(new Key(key), FOREVER).admission();
    }

    @Operation
    public boolean complete(@Param(name = "key") int key) {
        return replies.complete(new Key(key), "completed");
    }

    @Operation
    public boolean fail(@Param(name = "key") int key) {
        return replies.fail(new Key(key), new Exception("failed"));
    }

    @Operation
    public int failAll() {
        return replies.failAll(new Exception("dropped"));
    }

    @Operation
    public int size() {
        return replies.size();
    }

    /** Starts a scenario by expecting a reply, whose {@link #outcome} ends it. */
    public void watch(int key) {
        watched = replies.expect(new Key(key), FOREVER);
    }

    public String outcome() throws InterruptedException {
        try {
            return watched.isDone() ? watched.get() : null;
        } catch (ExecutionException failure) {
            return failure.getCause().getMessage();
        }
    }
}
