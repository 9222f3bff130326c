/** Keeps each workspace's objects in namespaces of its own on the real server, and translates both ways. */
@NullMarked
package dev.hotloop.sandbox.internal.front.storage;

import org.jspecify.annotations.NullMarked;
