<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hotloop-launcher</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>install</module>
    <module>authoring</module>
    <module>sdk</module>
    <module>sandbox</module>
    <module>framework</module>
    <module>cli</module>
    <module>testkit</module>
    <module>distribution</module>
  </modules>
</project>
