<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop-bundles</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>contracts</artifactId>
  <description>The socialweb.computer kinds, and the services that the controllers offer</description>

  <dependencies>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Named here so that Maven builds it first. -->
      <groupId>dev.hotloop</groupId>
      <artifactId>withers</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.hotloop</groupId>
      <artifactId>manifests</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.hotloop</groupId>
              <artifactId>withers</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
