package dev.millpond.examples.service;

import dev.millpond.Pool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Stands for a remote system that loses a request now and then. */
final class Backend {
    private static final int LOSES_ONE_IN = 200;

    private final Pool pool;

    Backend(Pool pool) {
        this.pool = pool;
    }

    CompletionStage<String> lookUp(int order) {
        if (neverAnswers(order)) {
            return new CompletableFuture<>();
        }
        return pool.submit(() -> answerFor(order)).stage();
    }

    static boolean neverAnswers(int order) {
        return order % LOSES_ONE_IN == 0;
    }

    static String answerFor(int order) {
        return "order " + order + " has shipped";
    }
}
