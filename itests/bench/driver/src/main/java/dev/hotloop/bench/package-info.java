/** Runs one controller on each framework, as a process of its own, and measures it from outside. */
@NullMarked
package dev.hotloop.bench;

import org.jspecify.annotations.NullMarked;
