/** What both backends share: the directory, child processes, ports and credentials. */
@NullMarked
package dev.hotloop.sandbox.internal;

import org.jspecify.annotations.NullMarked;
