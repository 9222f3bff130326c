package dev.hotloop.install;

/** Which claims and role rules an installation takes away. */
public enum Removal {
    NONE,
    /** Those that an earlier version of a given jar declared, and that no installed jar declares now. */
    DROPPED,
    /** All that the given jars do not declare. */
    UNDECLARED
}
