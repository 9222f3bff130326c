/** The shell over SSH. */
@NullMarked
package dev.hotloop.shell.internal.ssh;

import org.jspecify.annotations.NullMarked;
