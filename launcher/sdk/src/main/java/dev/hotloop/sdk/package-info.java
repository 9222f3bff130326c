/** The build step that lays out the Maven repository for outside projects. */
@NullMarked
package dev.hotloop.sdk;

import org.jspecify.annotations.NullMarked;
