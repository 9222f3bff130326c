package dev.hotloop.shell.internal.ssh;

import dev.hotloop.shell.internal.Shell;
import java.io.Closeable;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens the SSH port if the settings ask for it; until then none of sshd is loaded. New settings end open sessions. */
@Component(
        service = {},
        configurationPid = SshConfig.PID)
@Designate(ocd = SshConfig.class)
public final class SshComponent {
    private static final Logger LOG = LoggerFactory.getLogger(SshComponent.class);

    private @Nullable Closeable listener;
    private @Nullable ServiceRegistration<?> announcement;

    @Activate
    public SshComponent(BundleContext context, SshConfig settings, @Reference Shell shell) {
        if (!settings.ssh()) {
            return;
        }
        // Otherwise sshd registers Bouncy Castle for the whole JVM, where it would outlive its bundle and break the
        // reading of keys.
        System.setProperty("org.apache.sshd.security.provider.BC.useNamed", "false");
        // sshd looks for Bouncy Castle through the context class loader first, also on the threads that it starts here.
        // The launcher's class path has another copy, whose keys sshd cannot use.
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(SshComponent.class.getClassLoader());
        try {
            SshListener opened = SshListener.open(Shell.homeOf(context), settings, shell);
            listener = opened;
            announcement = announce(context, "hotloop.ssh.address", opened.address());
            LOG.info("SSH listens on {} with the host key {}", opened.address(), opened.fingerprint());
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            String problem = "SSH cannot listen on %s:%d (%s). Correct sshAddress or sshPort in etc/%s.cfg."
                    .formatted(
                            settings.sshAddress(),
                            settings.sshPort(),
                            e.getMessage() == null ? e : e.getMessage(),
                            SshConfig.PID);
            announcement = announce(context, "hotloop.problem", problem);
            LOG.warn(problem);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    @Deactivate
    void deactivate() throws IOException {
        if (announcement != null) {
            announcement.unregister();
        }
        if (listener != null) {
            listener.close();
        }
    }

    /** {@code status} shows such properties. */
    private static ServiceRegistration<?> announce(BundleContext context, String property, String value) {
        return context.registerService(String.class, value, FrameworkUtil.asDictionary(Map.of(property, value)));
    }
}
