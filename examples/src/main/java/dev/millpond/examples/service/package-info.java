/** An HTTP service whose requests, time-outs and housekeeping share one pool. Start at {@link ServiceExample}. */
@NullMarked
package dev.millpond.examples.service;

import org.jspecify.annotations.NullMarked;
