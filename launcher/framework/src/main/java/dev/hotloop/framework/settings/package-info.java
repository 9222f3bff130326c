/** Carries the files in a home's {@code etc/} to Config Admin, checked against the bundles' metatype. */
@NullMarked
package dev.hotloop.framework.settings;

import org.jspecify.annotations.NullMarked;
