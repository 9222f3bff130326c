<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-codegen</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>withers</artifactId>
  <description>An annotation processor that gives records their with-methods; needed only at build time</description>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Otherwise javac finds this module's service file and looks for a processor that is not compiled yet. -->
          <proc>none</proc>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
