package dev.hotloop.sandbox;

import java.util.Locale;

/** What serves a sandbox, in order of preference. */
public enum Backend {
    /** The real kcp server. */
    KCP,
    /** etcd, kube-apiserver and kube-controller-manager behind a front that gives them kcp's URLs. */
    KUBE;

    /**
     * The backend called {@code kcp} or {@code kube}.
     *
     * @throws SandboxException for any other name
     */
    public static Backend named(String name) {
        for (Backend backend : values()) {
            if (backend.name().equalsIgnoreCase(name.strip())) {
                return backend;
            }
        }
        throw new SandboxException("there is no sandbox backend '" + name + "'; choose kcp or kube");
    }

    /** The name as users write it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
