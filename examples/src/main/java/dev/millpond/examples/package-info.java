/** Runnable examples that check their own results. Each lives in a package below this one. */
@NullMarked
package dev.millpond.examples;

import org.jspecify.annotations.NullMarked;
