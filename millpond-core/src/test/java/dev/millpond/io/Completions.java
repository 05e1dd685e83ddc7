package dev.millpond.io;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps what a callback is given. */
final class Completions<A> {
    private final Queue<Completion<A>> seen = new ConcurrentLinkedQueue<>();

    void add(Io<A> unused, Completion<A> completion) {
        seen.add(completion);
    }

    List<Completion<A>> all() {
        return List.copyOf(seen);
    }

    List<A> attachments() {
        return seen.stream().map(Completion::attachment).toList();
    }

    Completion<A> only() {
        assertThat(seen).hasSize(1);
        return seen.element();
    }

    Completion<A> awaitOnly() {
        eventually(() -> assertThat(seen).isNotEmpty());
        return only();
    }
}
