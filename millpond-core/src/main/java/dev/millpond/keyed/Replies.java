package dev.millpond.keyed;

import dev.millpond.Group;
import dev.millpond.internal.group.Home;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Replies that are awaited by key, as a client of a multiplexed connection needs. Each expectation ends exactly once: it is completed,
 * failed, timed out or cancelled, and that frees its key and its time-out at once. Any thread may call any method.
 *
 * <p>A ticket's dependent stages run on the thread that completes or fails it. A time-out needs no free worker: it ends the ticket on time,
 * and the stages then run on a worker or the pool's reserve thread, or in a loop wait their turn. No drain waits for a reply.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the replies
 */
public sealed interface Replies<K, V extends @Nullable Object> extends AutoCloseable permits ReplySource {
    /**
     * Makes an empty table.
     *
     * @param group whose shutdown closes it
     * @param <K> the type of the keys
     * @param <V> the type of the replies
     * @return the table, which the group holds until one of them is closed
     * @throws java.util.concurrent.RejectedExecutionException if the group is shut down
     */
    static <K, V extends @Nullable Object> Replies<K, V> in(Group group) {
        ReplySource<K, V> replies = new ReplySource<>(Home.of(group), group.name());
        replies.join();
        return replies;
    }

    /**
     * Expects a reply. Do this before sending the request.
     *
     * @param key what the reply will carry, such as the request's id
     * @param timeout how long to wait; if it is zero or negative, the expectation times out at once
     * @return the ticket, which is refused if the key is expected already, the pool is full or this is closed
     */
    Ticket<V> expect(K key, Duration timeout);

    /**
     * Delivers a reply.
     *
     * @param key what the reply carries
     * @param reply the ticket's result
     * @return false if the reply is unmatched: late, repeated or never expected
     */
    boolean complete(K key, V reply);

    /**
     * Fails one expectation.
     *
     * @param key what the reply would have carried
     * @param cause what the ticket fails with
     * @return false if the key is not expected
     */
    boolean fail(K key, Throwable cause);

    /**
     * Fails every expectation, as when the connection has dropped. The table stays open.
     *
     * @param cause what the tickets fail with
     * @return how many this ended
     */
    int failAll(Throwable cause);

    /**
     * Closes the table and fails every expectation, as when the connection has dropped for good. None can slip in afterwards and wait
     * for its time-out.
     *
     * @param cause what the tickets fail with
     * @return how many this ended
     */
    int close(Throwable cause);

    /** Refuses further expectations, and cancels those that remain. It may be repeated. */
    @Override
    void close();

    /**
     * Returns whether the table is closed.
     *
     * @return true once it has been closed, or its group shut down
     */
    boolean isClosed();

    /**
     * Returns how many replies are expected.
     *
     * @return the number of keys
     */
    int size();
}
