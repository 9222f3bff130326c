package dev.hotloop.framework.logs;

import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.service.log.LogEntry;
import org.osgi.service.log.LogReaderService;
import org.osgi.util.tracker.ServiceTracker;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Forwards the messages of Felix and of the OSGi log service, such as a failed activation, to SLF4J. */
public final class OsgiLogs {
    private OsgiLogs() {}

    /** The value for the framework property {@code felix.log.logger}. */
    public static org.apache.felix.framework.Logger forFelix() {
        return new org.apache.felix.framework.Logger() {
            @Override
            protected void doLog(int level, String message, @Nullable Throwable thrown) {
                OsgiLogs.log(
                        "org.apache.felix.Felix", level <= LOG_WARNING ? Level.WARN : Level.DEBUG, message, thrown);
            }
        };
    }

    /** Forwards the entries of the OSGi log service, from when it appears until the framework stops. */
    public static void forward(BundleContext system) {
        new ServiceTracker<LogReaderService, LogReaderService>(system, LogReaderService.class, null) {
            @Override
            public LogReaderService addingService(ServiceReference<LogReaderService> reference) {
                LogReaderService reader = super.addingService(reference);
                reader.addLogListener(OsgiLogs::log);
                return reader;
            }
        }.open();
    }

    private static void log(LogEntry entry) {
        Level level = switch (entry.getLogLevel()) {
            case ERROR -> Level.ERROR;
            case WARN -> Level.WARN;
            case AUDIT, INFO, DEBUG, TRACE -> Level.DEBUG;
        };
        log(entry.getLoggerName(), level, entry.getMessage(), entry.getException());
    }

    private static void log(String logger, Level level, String message, @Nullable Throwable thrown) {
        LoggerFactory.getLogger(logger).atLevel(level).setCause(thrown).log(message);
    }
}
