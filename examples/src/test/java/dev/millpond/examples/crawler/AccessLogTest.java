package dev.millpond.examples.crawler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class AccessLogTest {
    private final AccessLog log = new AccessLog();

    @Test
    void findsAnOverlapAndAShortGapWithinAHostOnly() {
        log.add(new Page(1, 1), 5, 20);
        log.add(new Page(1, 0), 0, 10);
        log.add(new Page(1, 2), 29, 40);
        log.add(new Page(1, 3), 50, 60);
        log.add(new Page(2, 0), 6, 55);

        assertThat(log.followingWithin(Duration.ZERO)).isEqualTo(1);
        assertThat(log.followingWithin(Duration.ofNanos(10))).isEqualTo(2);
        assertThat(log.mostAtOnce()).isEqualTo(3);
    }

    @Test
    void tellsARepeatedRequestFromANewPage() {
        log.add(new Page(1, 0), 0, 10);
        log.add(new Page(1, 0), 10, 20);

        assertThat(log.requests()).isEqualTo(2);
        assertThat(log.distinctPages()).isEqualTo(1);
        assertThat(log.mostAtOnce()).isEqualTo(1);
    }
}
