package dev.millpond.examples.sizing;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** What one run looked like. Times are seconds from its start, and there are at least two points. */
record Timeline(List<Point> points, List<Span> spans) {
    /** Busy threads are those inside a task, even if it is blocked. */
    record Point(double time, int busy, int live, long finished) {}

    record Span(String name, double start, double end) {}

    double seconds() {
        return last().time();
    }

    long finished() {
        return last().finished();
    }

    int peakLive() {
        return points.stream().mapToInt(Point::live).max().orElseThrow();
    }

    /** Weighted by time, as samples come late just when threads are many. */
    double mean(ToDoubleFunction<Point> figure) {
        double area = 0;
        for (int i = 1; i < points.size(); i++) {
            Point from = points.get(i - 1);
            Point to = points.get(i);
            area += (figure.applyAsDouble(from) + figure.applyAsDouble(to)) / 2 * (to.time() - from.time());
        }
        return area / (seconds() - points.get(0).time());
    }

    /** Tasks a second between the neighbours of a point, as one gap alone can be too short to tell. */
    double throughputAt(int index) {
        Point from = points.get(Math.max(0, index - 1));
        Point to = points.get(Math.min(points.size() - 1, index + 1));
        return (double) (to.finished() - from.finished()) / (to.time() - from.time());
    }

    private Point last() {
        return points.get(points.size() - 1);
    }
}
