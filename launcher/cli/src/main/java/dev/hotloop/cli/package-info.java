/** The {@code hotloop} command: one class for each subcommand, and the options that they share. */
@NullMarked
package dev.hotloop.cli;

import org.jspecify.annotations.NullMarked;
