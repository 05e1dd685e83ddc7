package dev.millpond.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.examples.crawler.CrawlerExample;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CrawlerExampleTest {
    private static final Duration GAP = Duration.ofMillis(40);

    @Test
    void oneDrainSeesTheWholeCrawlWhenTheBacklogHasRoom() {
        assertThat(Run.outputOfPassing(new CrawlerExample(10, GAP, 4, 40)))
                .contains("drains: 1, refusals: 0", "requests = pages (40 = 40)", "8 of 8 checks hold");
    }

    @Test
    void noPageIsLostWhenOneHasMoreLinksThanTheBacklogHolds() {
        assertThat(Run.outputOfPassing(new CrawlerExample(2, GAP, 4, 2)))
                .contains("requests = pages (8 = 8)", "8 of 8 checks hold")
                .doesNotContain("refusals: 0");
    }
}
