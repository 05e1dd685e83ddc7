package dev.millpond.examples.crawler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millpond.Group;
import dev.millpond.keyed.KeyedExecutor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** Fetches every page that it can reach, once. The executor keeps each host's requests apart, and the group bounds how many block at once. */
final class Crawler {
    private static final int HANG_GUARD_MILLIS = 60_000;

    final LongAdder fetched = new LongAdder();
    final LongAdder refusals = new LongAdder();
    final LongAccumulator longestBacklog = new LongAccumulator(Math::max, 0);

    private final URI server;
    private final KeyedExecutor<Integer> byHost;
    private final Set<Page> seen = ConcurrentHashMap.newKeySet();

    /** The seeds, and links that found the backlog full. A fetch cannot wait for room, since only fetches make it. */
    private final Queue<Page> setAside = new ConcurrentLinkedQueue<>();

    Crawler(Group fetches, URI server, Duration gap, int backlog) {
        this.server = server;
        byHost = KeyedExecutor.in(fetches).gap(gap).capacity(backlog).build();
    }

    /** Returns when no page is left, with the number of drains that it took. */
    int crawl(List<Page> seeds) throws InterruptedException {
        seeds.stream().filter(seen::add).forEach(setAside::add);
        int drains = 0;
        while (!setAside.isEmpty()) {
            Page page = setAside.remove();
            byHost.put(page.host(), () -> visit(page));
            if (setAside.isEmpty()) {
                byHost.drain();
                drains++;
            }
        }
        return drains;
    }

    private void discover(Page page) {
        if (seen.add(page) && !byHost.offer(page.host(), () -> visit(page))) {
            refusals.increment();
            setAside.add(page);
        }
        longestBacklog.accumulate(byHost.pending());
    }

    private void visit(Page page) {
        fetch(page).lines().map(Page::at).forEach(this::discover);
        fetched.increment();
    }

    private String fetch(Page page) {
        try {
            URLConnection connection = server.resolve(page.path()).toURL().openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout(HANG_GUARD_MILLIS);
            connection.setReadTimeout(HANG_GUARD_MILLIS);
            try (InputStream body = connection.getInputStream()) {
                return new String(body.readAllBytes(), UTF_8);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Could not fetch " + page.path(), e);
        }
    }
}
