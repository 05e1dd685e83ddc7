package dev.millpond.examples.crawler;

import dev.millpond.Pool;
import dev.millpond.examples.Example;
import dev.millpond.examples.Failures;
import dev.millpond.examples.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.IntStream;

/** Crawls a web of its own, and checks from the server's log that the crawler was polite and complete. No check depends on speed. */
public final class CrawlerExample implements Example {
    private final int hosts;
    private final Duration gap;
    private final int fetchesAtOnce;
    private final int backlog;

    public CrawlerExample() {
        this(5_000, Duration.ofSeconds(1), 200, 10_000);
    }

    /** Takes the number of hosts, the gap between a host's requests, and the bounds on running and waiting fetches. */
    public CrawlerExample(int hosts, Duration gap, int fetchesAtOnce, int backlog) {
        this.hosts = hosts;
        this.gap = gap;
        this.fetchesAtOnce = fetchesAtOnce;
        this.backlog = backlog;
    }

    @Override
    public void run(Report report) throws IOException, InterruptedException {
        var failures = new Failures(report);
        try (Pool pool = Pool.builder().errorHandler(failures).build();
                Web web = new Web(pool.group("web").build(), hosts)) {
            var crawler = new Crawler(pool.group("fetches").limit(fetchesAtOnce).build(), web.address(), gap, backlog);

            // The odd hosts are found only by following links.
            int drains = crawler.crawl(IntStream.range(0, hosts)
                    .filter(host -> host % 2 == 0)
                    .mapToObj(Page::homeOf)
                    .toList());

            int workers = pool.snapshot().peakWorkers();
            report.show("hosts", String.format(Locale.ROOT, "%,d on at most %d workers", hosts, workers));
            report.show(
                    "backlog", String.format(Locale.ROOT, "drains: %d, refusals: %,d", drains, crawler.refusals.sum()));
            audit(crawler, web.log, report);
        }
        failures.checkNone();
    }

    private void audit(Crawler crawler, AccessLog log, Report report) {
        long pages = (long) hosts * Web.PAGES_PER_HOST;
        report.checkEqual("pages fetched when the drain returned = pages", crawler.fetched.sum(), pages);
        report.checkEqual("requests = pages", log.requests(), pages);
        report.checkEqual("different pages requested = pages", log.distinctPages(), pages);
        report.checkEqual("requests that overlapped another to their host", log.followingWithin(Duration.ZERO), 0);
        report.checkEqual("requests within their host's gap", log.followingWithin(gap), 0);
        report.checkAtLeast("the limit >= most requests at once", fetchesAtOnce, log.mostAtOnce());
        report.checkAtLeast("the capacity >= longest backlog", backlog, crawler.longestBacklog.get());
    }
}
