/**
 * Works out, without a server, what server-side apply or an edit makes of an object, and the JSON patch that gets there.
 * No method changes a tree that it is given; results may share branches with those trees.
 */
@NullMarked
package dev.hotloop.runtime.internal.merge;

import org.jspecify.annotations.NullMarked;
