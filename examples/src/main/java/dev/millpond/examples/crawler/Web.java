package dev.millpond.examples.crawler;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.millpond.Group;
import dev.millpond.examples.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Serves many slow hosts. A page is a list of links: to every page of its host, and to the home of the next host. */
final class Web implements AutoCloseable {
    static final int PAGES_PER_HOST = 4;
    private static final Duration LATENCY = Duration.ofMillis(20);
    private static final int BACKLOG = 1_024;

    final AccessLog log = new AccessLog();

    private final Group group;
    private final int hosts;
    private final HttpServer server;

    Web(Group group, int hosts) throws IOException {
        this.group = group;
        this.hosts = hosts;
        server = Loopback.httpServer(BACKLOG);
        server.setExecutor(group);
        server.createContext("/", this::handle);
        server.start();
    }

    URI address() {
        return Loopback.address(server, "/");
    }

    private void handle(HttpExchange exchange) {
        long arrived = System.nanoTime();
        Page page = Page.at(exchange.getRequestURI().getPath());
        group.postAfter(LATENCY, () -> {
            // Before the reply, so that the logged time lies within the crawler's fetch.
            log.add(page, arrived, System.nanoTime());
            reply(exchange, linksOn(page));
        });
    }

    private String linksOn(Page page) {
        Stream<Page> own = IntStream.range(0, PAGES_PER_HOST).mapToObj(number -> new Page(page.host(), number));
        return Stream.concat(own, Stream.of(Page.homeOf((page.host() + 1) % hosts)))
                .map(Page::path)
                .collect(joining("\n"));
    }

    private static void reply(HttpExchange exchange, String text) {
        byte[] body = text.getBytes(UTF_8);
        try (exchange) {
            exchange.sendResponseHeaders(HTTP_OK, body.length);
            exchange.getResponseBody().write(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
