/** The benchmark's controller on Hotloop. */
@NullMarked
package dev.hotloop.bench.counter;

import org.jspecify.annotations.NullMarked;
