package dev.hotloop.contracts.kinds;

/** The tools that a contract can have installed in its guest. */
public final class GuestTool {
    public static final String SOCIALWEB_COMPUTER = "socialweb-computer";

    private GuestTool() {}
}
