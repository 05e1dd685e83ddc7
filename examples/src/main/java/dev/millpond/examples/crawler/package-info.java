/** A polite crawler: one request at a time per host, with a gap between them. Start at {@link Crawler}. */
@NullMarked
package dev.millpond.examples.crawler;

import org.jspecify.annotations.NullMarked;
