package dev.millpond.io;

import static dev.millpond.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** A callback that keeps what it is given. */
final class Completions<A> implements Consumer<Completion<A>> {
    private final Queue<Completion<A>> seen = new ConcurrentLinkedQueue<>();

    @Override
    public void accept(Completion<A> completion) {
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
