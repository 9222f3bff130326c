/** Text for terminals. Names and messages can come from tenants, so nothing reaches a terminal unescaped. */
@NullMarked
package dev.hotloop.shell.internal.text;

import org.jspecify.annotations.NullMarked;
