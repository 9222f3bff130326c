/**
 * Plays bidders, requesters and the controller of VMs. The records that real parties would sign and publish are passed
 * by method calls here. All progress is kept in API objects and every step can be repeated, so a step that fails just
 * throws, and marketintents calls it again.
 */
@NullMarked
package dev.hotloop.simulator.internal.market;

import org.jspecify.annotations.NullMarked;
