/** How many workers should be awake. It is arithmetic on samples: no threads, no clock and no API types. */
@NullMarked
package dev.millpond.internal.sizing;

import org.jspecify.annotations.NullMarked;
