/** The ways in which a wait is linked to what it waits for. */
@NullMarked
package dev.millpond.internal.wait;

import org.jspecify.annotations.NullMarked;
