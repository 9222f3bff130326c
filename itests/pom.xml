<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hotloop</groupId>
    <artifactId>hotloop</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hotloop-itests</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>suite</module>
    <module>bench/counter</module>
    <module>bench/site</module>
    <module>bench/probe</module>
    <module>bench/josdk-peer</module>
    <module>bench/driver</module>
    <module>bench/micro</module>
  </modules>
</project>
