package dev.hotloop.contracts.guest;

/**
 * A record that a guest sends to its requester. The hub neither checks nor stores it.
 *
 * @param tag of the network that it is about, or empty
 * @param kind of that network, or empty
 * @param record JSON text
 */
public record GuestEvent(VmId computeVM, String collection, String tag, String kind, String record) {}
