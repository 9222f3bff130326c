package dev.hotloop.sandbox.internal.http;

/** What a request leads to: one reply, or lines that keep coming. */
public sealed interface Answer permits Reply, Feed {}
