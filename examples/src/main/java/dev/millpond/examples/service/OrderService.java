package dev.millpond.examples.service;

import static java.net.HttpURLConnection.HTTP_GATEWAY_TIMEOUT;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.millpond.Job;
import dev.millpond.Pool;
import dev.millpond.examples.Loopback;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** Answers {@code GET /orders/<number>}. Its handlers, backend calls, time-outs and log sweeps all run on one pool. */
final class OrderService implements AutoCloseable {
    private static final String PATH = "/orders/";
    private static final Duration TIMEOUT = Duration.ofMillis(250);

    final LongAdder answered = new LongAdder();
    final LongAdder timedOut = new LongAdder();
    final Timeouts timeouts;
    final RollingLog accessLog;
    final RollingLog errorLog;

    private final Backend backend;
    private final HttpServer server;
    private final Job<?> sweeper;

    OrderService(Pool pool, Path logFolder) throws IOException {
        backend = new Backend(pool);
        timeouts = new Timeouts(pool, TIMEOUT);
        accessLog = new RollingLog(logFolder.resolve("access"), 500, Duration.ofMillis(500));
        errorLog = new RollingLog(logFolder.resolve("error"), 20, Duration.ofDays(7));

        server = Loopback.httpServer(0);
        server.setExecutor(pool);
        server.createContext(PATH, this::handle);
        server.start();

        sweeper = pool.scheduleWithFixedDelay(this::deleteExpiredLogs, 100, 100, MILLISECONDS);
    }

    /** The address to which an order's number is appended. */
    URI address() {
        return Loopback.address(server, PATH);
    }

    /** Returns at once, which frees the worker. The backend or the timer replies later. */
    private void handle(HttpExchange exchange) {
        int order = Integer.parseInt(exchange.getRequestURI().getPath().substring(PATH.length()));
        timeouts.race(
                backend.lookUp(order),
                answer -> {
                    answered.increment();
                    reply(exchange, HTTP_OK, answer, accessLog);
                },
                () -> {
                    timedOut.increment();
                    reply(exchange, HTTP_GATEWAY_TIMEOUT, "the backend did not answer", errorLog);
                });
    }

    private static void reply(HttpExchange exchange, int status, String text, RollingLog log) {
        byte[] body = text.getBytes(UTF_8);
        try (exchange) {
            // Logging first means that once every client has its reply, the logs are complete.
            log.append(status + " " + exchange.getRequestURI());
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        } catch (IOException e) {
            System.getLogger(OrderService.class.getName())
                    .log(Level.ERROR, "Could not reply to " + exchange.getRequestURI(), e);
        }
    }

    private void deleteExpiredLogs() {
        accessLog.deleteExpired();
        errorLog.deleteExpired();
    }

    void flushLogs() throws IOException {
        accessLog.flush();
        errorLog.flush();
    }

    /** Stops giving the pool work. The pool itself is the caller's to close. */
    @Override
    public void close() {
        server.stop(0);
        sweeper.cancel(false);
    }
}
