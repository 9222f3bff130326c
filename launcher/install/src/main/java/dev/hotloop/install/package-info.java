/** What {@code hotloop install} and {@code hotloop bind} do. Start at {@link dev.hotloop.install.Installer}. */
@NullMarked
package dev.hotloop.install;

import org.jspecify.annotations.NullMarked;
