package dev.hotloop.framework.logs;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.filter.ThresholdFilter;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.util.FileSize;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.LoggerFactory;

/** The logging of the whole process, which all its hosts and bundles share. */
public final class Logs {
    private static final List<String> LEVELS = List.of("trace", "debug", "info", "warn", "error", "off");
    private static final String FILE_SIZE = "20MB";
    static final int OLD_FILES = 4;

    private Logs() {}

    /** For a command that reports by itself. Left alone, logback prints everything. */
    public static void silence() {
        context().reset();
        context().getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    }

    /** Sends the log to {@code hotloop.log} in the directory and to standard error, which can be kept to warnings. */
    public static void configure(Path directory, LogFormat format, boolean onlyWarningsOnStandardError) {
        LoggerContext context = context();
        context.reset();
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
        // It warns of each kind with an alpha version, which all of kcp's have.
        context.getLogger("io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils")
                .setLevel(Level.ERROR);

        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setTarget("System.err");
        if (onlyWarningsOnStandardError) {
            ThresholdFilter filter = new ThresholdFilter();
            filter.setLevel("WARN");
            filter.start();
            console.addFilter(filter);
        }
        attach(console, format);
        attach(rollingFile(directory), format);
    }

    /** The loggers that have a level of their own. */
    public static Map<String, String> levels() {
        Map<String, String> levels = new TreeMap<>();
        for (Logger logger : context().getLoggerList()) {
            if (logger.getLevel() != null) {
                levels.put(logger.getName(), logger.getLevel().toString().toLowerCase(Locale.ROOT));
            }
        }
        return levels;
    }

    /**
     * Gives a logger a level, or with {@code default} that of its parent.
     *
     * @throws IllegalArgumentException for an unknown level
     */
    public static void setLevel(String name, String level) {
        Logger logger = context().getLogger(name);
        if (level.equalsIgnoreCase("default")) {
            logger.setLevel(logger.getName().equals(Logger.ROOT_LOGGER_NAME) ? Level.INFO : null);
        } else if (LEVELS.contains(level.toLowerCase(Locale.ROOT))) {
            logger.setLevel(Level.toLevel(level));
        } else {
            throw new IllegalArgumentException(
                    "there is no log level '" + level + "'; choose from " + String.join(", ", LEVELS) + ", default");
        }
    }

    static RollingFileAppender<ILoggingEvent> rollingFile(Path directory) {
        RollingFileAppender<ILoggingEvent> file = new RollingFileAppender<>();
        file.setContext(context());
        file.setFile(directory.resolve("hotloop.log").toString());

        // logback's own policies take a pattern, in which a path's percent signs and parentheses cannot be escaped.
        RollingPolicyBase rolling = new RollingPolicyBase() {
            @Override
            public void rollover() {
                for (int older = OLD_FILES; older > 0; older--) {
                    String from = older == 1 ? "hotloop.log" : "hotloop." + (older - 1) + ".log";
                    var unused = directory
                            .resolve(from)
                            .toFile()
                            .renameTo(directory
                                    .resolve("hotloop." + older + ".log")
                                    .toFile());
                }
            }

            @Override
            public String getActiveFileName() {
                return getParentsRawFileProperty();
            }
        };
        rolling.setParent(file);
        rolling.start();
        file.setRollingPolicy(rolling);

        SizeBasedTriggeringPolicy<ILoggingEvent> trigger = new SizeBasedTriggeringPolicy<>();
        trigger.setContext(context());
        trigger.setMaxFileSize(FileSize.valueOf(FILE_SIZE));
        trigger.start();
        file.setTriggeringPolicy(trigger);
        return file;
    }

    private static void attach(OutputStreamAppender<ILoggingEvent> appender, LogFormat format) {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.setLayout(new LayoutBase<>() {
            @Override
            public String doLayout(ILoggingEvent event) {
                return format.render(event);
            }
        });
        appender.setContext(context());
        appender.setEncoder(encoder);
        appender.start();
        context().getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    }

    private static LoggerContext context() {
        return (LoggerContext) LoggerFactory.getILoggerFactory();
    }
}
