/** One changing workload on two fixed pools and on one that sizes itself. Start at {@link SizingExample}. */
@NullMarked
package dev.millpond.examples.sizing;

import org.jspecify.annotations.NullMarked;
