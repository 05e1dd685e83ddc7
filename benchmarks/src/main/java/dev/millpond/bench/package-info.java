/** Runs Millpond beside its peers, each in a fresh JVM, and holds the figures against the targets. */
@NullMarked
package dev.millpond.bench;

import org.jspecify.annotations.NullMarked;
