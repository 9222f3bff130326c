/** The benchmark's helper inside a host. */
@NullMarked
package dev.hotloop.bench.probe;

import org.jspecify.annotations.NullMarked;
