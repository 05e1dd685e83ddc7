/**
 * The timer wheels. Data structures only: no threads, no clock and no API types. A time is a count of nanoseconds that
 * is never negative.
 */
@NullMarked
package dev.millpond.internal.timer;

import org.jspecify.annotations.NullMarked;
