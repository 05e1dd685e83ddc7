package dev.millpond.lincheck;

import dev.millpond.keyed.Ticket.Admission;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What a table of replies must seem to be, however its callers overlap. */
public final class SequentialReplies {
    private final Map<Integer, CompletableFuture<String>> expected = new HashMap<>();
    private final CompletableFuture<String> watched = new CompletableFuture<>();

    public Admission expect(int key) {
        return expected.putIfAbsent(key, new CompletableFuture<>()) == null ? Admission.ACCEPTED : Admission.DUPLICATE;
    }

    public boolean complete(int key) {
        return end(key, "completed");
    }

    public boolean fail(int key) {
        return end(key, "failed");
    }

    private boolean end(int key, String outcome) {
        return expected.containsKey(key) && expected.remove(key).complete(outcome);
    }

    public int failAll() {
        int count = expected.size();
        expected.values().forEach(reply -> reply.complete("dropped"));
        expected.clear();
        return count;
    }

    public int size() {
        return expected.size();
    }

    public void watch(int key) {
        expected.put(key, watched);
    }

    public String outcome() {
        return watched.getNow(null);
    }
}
