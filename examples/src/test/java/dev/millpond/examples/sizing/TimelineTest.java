package dev.millpond.examples.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millpond.examples.sizing.Timeline.Point;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private final Timeline timeline =
            new Timeline(List.of(new Point(0, 0, 0, 0), new Point(1, 4, 8, 10), new Point(4, 0, 8, 100)), List.of());

    @Test
    void aLongGapWeighsMoreInTheMean() {
        assertThat(timeline.mean(Point::live)).isEqualTo(7);
        assertThat(timeline.mean(Point::busy)).isEqualTo(2);
    }

    @Test
    void throughputSpansTheNeighboursThatExist() {
        assertThat(timeline.throughputAt(0)).isEqualTo(10);
        assertThat(timeline.throughputAt(1)).isEqualTo(25);
        assertThat(timeline.throughputAt(2)).isEqualTo(30);
    }
}
