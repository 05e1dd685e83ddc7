package dev.millpond.examples.docs;

import java.util.ArrayList;
import java.util.List;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** A fenced Java block of a Markdown page: statements, optionally after imports. {@code line} is its opening fence's. */
record Snippet(String page, int line, String code) {
    private static final Parser MARKDOWN =
            Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();

    static List<Snippet> findAll(String page, String markdown) {
        List<Snippet> snippets = new ArrayList<>();
        MARKDOWN.parse(markdown).accept(new AbstractVisitor() {
            @Override
            public void visit(FencedCodeBlock block) {
                if (block.getInfo().matches("(?i)java(\\s.*)?")) {
                    int line = block.getSourceSpans().get(0).getLineIndex() + 1;
                    snippets.add(new Snippet(page, line, block.getLiteral()));
                }
            }
        });
        return snippets;
    }

    String name() {
        return page + ":" + line;
    }
}
