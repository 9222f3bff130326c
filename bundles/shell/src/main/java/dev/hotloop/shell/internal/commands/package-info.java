/** The commands of Gogo's scope {@code hotloop}. Each is a method that picocli describes and that returns a report. */
@NullMarked
package dev.hotloop.shell.internal.commands;

import org.jspecify.annotations.NullMarked;
