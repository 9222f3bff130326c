package dev.hotloop.shell.internal.ssh;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

@ObjectClassDefinition(name = "Shell", description = "The shell over SSH, for the keys in etc/authorized_keys")
@interface SshConfig {
    String PID = "hotloop.shell";

    @AttributeDefinition(description = "Whether the shell can be reached over SSH")
    boolean ssh() default false;

    @AttributeDefinition(description = "The address to listen on; 0.0.0.0 is every address")
    String sshAddress() default "127.0.0.1";

    @AttributeDefinition(
            description = "The port to listen on; with 0, a free one, which `status` shows",
            min = "0",
            max = "65535")
    int sshPort() default 0;

    @AttributeDefinition(description = "How long a silent session stays open", min = "1")
    int sshIdleMinutes() default 30;
}
