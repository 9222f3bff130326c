<!-- Warnings only. Run with -Dhotloop.log=debug to see what the controllers do. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0} %X %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.fabric8" level="warn"/>
  <root level="${hotloop.log:-warn}">
    <appender-ref ref="console"/>
  </root>
</configuration>
