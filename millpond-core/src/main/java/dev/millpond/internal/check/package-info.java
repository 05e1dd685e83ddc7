/** The checks on what users pass in. */
@NullMarked
package dev.millpond.internal.check;

import org.jspecify.annotations.NullMarked;
