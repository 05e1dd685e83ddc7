package dev.millpond.examples.rpc;

import dev.millpond.Group;
import dev.millpond.keyed.Replies;
import dev.millpond.keyed.Ticket;
import java.nio.channels.AsynchronousSocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Makes calls over one connection, from any thread. Its table of replies settles the race between a reply, a time-out and a hang-up. */
final class RpcClient {
    final LongAdder matched = new LongAdder();
    final LongAdder unmatched = new LongAdder();

    /** How many calls the end of the connection failed. */
    final CompletableFuture<Integer> ended;

    private final AtomicLong lastId = new AtomicLong();
    private final Replies<Long, Long> replies;
    private final Link link;

    RpcClient(Group group, AsynchronousSocketChannel connected) {
        replies = Replies.in(group);
        link = new Link(group, connected, this::onReply);
        ended = link.ended.thenApply(replies::close);
        link.start();
    }

    Ticket<Long> square(long argument, Duration timeout) {
        long id = lastId.incrementAndGet();
        Ticket<Long> result = replies.expect(id, timeout);
        if (result.isAccepted()) {
            link.send(new Frame(id, argument));
        }
        return result;
    }

    int callsInFlight() {
        return replies.size();
    }

    private void onReply(Frame reply) {
        (replies.complete(reply.id(), reply.value()) ? matched : unmatched).increment();
    }
}
