package dev.millpond.examples.sizing;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Draws a timeline as SVG, with threads above and throughput below. The viewer lays out the text, so no fonts are needed
 * here. There is no background, and every colour is a mid tone that shows on white and on black.
 */
final class Plot {
    private static final int WIDTH = 800;
    private static final int HEIGHT = 450;
    private static final int LEFT = 76;
    private static final int RIGHT = WIDTH - 16;
    private static final int TOP = 54;
    private static final int MIDDLE = 250;
    private static final int BOTTOM = HEIGHT - 44;
    private static final int GAP = 24;
    private static final double HEADROOM = 1.05;

    private static final String GREY = "#757d87";
    private static final String BLUE = "#2f81f7";
    private static final String ORANGE = "#d9690f";
    private static final String GREEN = "#2a9650";
    private static final String DASHED = "6 3";
    private static final String SOLID = "none";

    private final StringBuilder svg = new StringBuilder();
    private final Timeline timeline;
    private final List<Timeline.Point> points;
    private final Axis time;

    Plot(Timeline timeline) {
        this.timeline = timeline;
        this.points = timeline.points();
        this.time = new Axis(timeline.seconds(), LEFT, RIGHT);
    }

    String toSvg() {
        svg.setLength(0);
        add("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d'", WIDTH, HEIGHT);
        add(" font-family='sans-serif' font-size='13' fill='%s'>", GREY);
        add("<title>Threads and throughput of Pool.create() as its work changes</title>");
        phases();
        Axis threads = panel("threads", i -> points.get(i).live(), MIDDLE, TOP);
        line(threads, i -> points.get(i).live(), BLUE, DASHED);
        line(threads, i -> points.get(i).busy(), ORANGE, SOLID);
        line(
                panel("tasks per second", timeline::throughputAt, BOTTOM, MIDDLE + GAP),
                timeline::throughputAt,
                GREEN,
                SOLID);
        for (BigDecimal tick : time.ticks()) {
            text(time.pixel(tick.doubleValue()), BOTTOM + 18, "middle", tick.toPlainString());
        }
        text((LEFT + RIGHT) / 2.0, HEIGHT - 8, "middle", "seconds");
        legend(LEFT, "live threads", BLUE, DASHED);
        legend(LEFT + 140, "busy threads (inside a task)", ORANGE, SOLID);
        legend(LEFT + 380, "throughput", GREEN, SOLID);
        add("</svg>");
        return svg.toString();
    }

    private void phases() {
        boolean shaded = true;
        for (Timeline.Span span : timeline.spans()) {
            double left = time.pixel(span.start());
            double width = time.pixel(span.end()) - left;
            if (shaded) {
                add(
                        "<rect x='%.1f' y='%d' width='%.1f' height='%d' opacity='0.12'/>",
                        left, TOP - GAP, width, BOTTOM - TOP + GAP);
            }
            text(left + width / 2, TOP - 8, "middle", span.name());
            shaded = !shaded;
        }
    }

    /** Draws the title and grid of a panel that is tall enough for the values. */
    private Axis panel(String title, IntToDoubleFunction values, int bottom, int top) {
        double highest = IntStream.range(0, points.size()).mapToDouble(values).reduce(1, Math::max);
        var axis = new Axis(highest * HEADROOM, bottom, top);
        for (BigDecimal tick : axis.ticks()) {
            double y = axis.pixel(tick.doubleValue());
            add("<path d='M%d %.1fH%d' stroke='%s' opacity='0.3'/>", LEFT, y, RIGHT, GREY);
            text(LEFT - 6, y + 4, "end", tick.toPlainString());
        }
        add("<text transform='translate(16 %d) rotate(-90)' text-anchor='middle'>%s</text>", (top + bottom) / 2, title);
        return axis;
    }

    private void line(Axis axis, IntToDoubleFunction values, String colour, String dashes) {
        var path = new StringBuilder("M");
        for (int i = 0; i < points.size(); i++) {
            double x = time.pixel(points.get(i).time());
            path.append(String.format(Locale.ROOT, " %.1f,%.1f", x, axis.pixel(values.applyAsDouble(i))));
        }
        stroke(path.toString(), colour, dashes);
    }

    private void legend(int x, String label, String colour, String dashes) {
        stroke("M" + x + " 12h24", colour, dashes);
        text(x + 30, 16, "start", label);
    }

    private void stroke(String path, String colour, String dashes) {
        add("<path fill='none' stroke='%s' stroke-width='2' stroke-dasharray='%s'", colour, dashes);
        add(" stroke-linejoin='round' d='%s'/>", path);
    }

    private void text(double x, double y, String anchor, String text) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, text);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
