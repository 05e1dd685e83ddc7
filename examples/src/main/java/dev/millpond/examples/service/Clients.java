package dev.millpond.examples.service;

import static java.net.HttpURLConnection.HTTP_GATEWAY_TIMEOUT;
import static java.net.HttpURLConnection.HTTP_OK;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** The outside world: HTTP clients on threads of their own, so that the pool's totals are the service's alone. */
final class Clients {
    static final int COUNT = 32;
    private static final Duration SEND_FOR_AT_MOST = Duration.ofSeconds(15);
    private static final Duration HANG_GUARD = Duration.ofSeconds(30);

    final LongAdder sent = new LongAdder();
    /** Replies with status 200 and the right answer for the order. */
    final LongAdder answered = new LongAdder();

    final LongAdder timedOut = new LongAdder();
    /** Requests for an order that the backend never answers. */
    final LongAdder lostByBackend = new LongAdder();

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final int requests;

    Clients(int requests) {
        this.requests = requests;
    }

    /** Sends the requests, or fewer on a slow machine, and returns how long it took to get every reply. */
    Duration run(URI service) throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        AtomicInteger nextOrder = new AtomicInteger();
        Callable<Boolean> client = () -> {
            for (int order = nextOrder.getAndIncrement(); order < requests; order = nextOrder.getAndIncrement()) {
                request(service, order);
                if (System.nanoTime() - start > SEND_FOR_AT_MOST.toNanos()) {
                    break;
                }
            }
            return true;
        };
        ExecutorService threads = Executors.newFixedThreadPool(COUNT);
        try {
            for (Future<Boolean> outcome : threads.invokeAll(Collections.nCopies(COUNT, client))) {
                outcome.get();
            }
        } finally {
            threads.shutdownNow();
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private void request(URI service, int order) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(service.resolve(Integer.toString(order)))
                .timeout(HANG_GUARD)
                .build();
        sent.increment();
        if (Backend.neverAnswers(order)) {
            lostByBackend.increment();
        }
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() == HTTP_GATEWAY_TIMEOUT) {
            timedOut.increment();
        } else if (reply.statusCode() == HTTP_OK && reply.body().equals(Backend.answerFor(order))) {
            answered.increment();
        }
    }
}
