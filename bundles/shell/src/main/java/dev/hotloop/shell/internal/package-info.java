/** Runs command lines in Gogo, records those that change something, and serves the local socket. */
@NullMarked
package dev.hotloop.shell.internal;

import org.jspecify.annotations.NullMarked;
