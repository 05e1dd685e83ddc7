/** Pools on a clock that a test moves by hand. */
@NullMarked
package dev.millpond.testkit;

import org.jspecify.annotations.NullMarked;
