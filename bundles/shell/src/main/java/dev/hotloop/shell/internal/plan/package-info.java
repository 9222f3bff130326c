/** Collects what a plan finds, in bounded memory, and prints it. */
@NullMarked
package dev.hotloop.shell.internal.plan;

import org.jspecify.annotations.NullMarked;
