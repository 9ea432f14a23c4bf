<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.mutarank</groupId>
    <artifactId>mutarank</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>mutarank-papers</artifactId>
  <description>Published recipes, baselines and attacks, plugged into the engine.</description>

  <dependencies>
    <dependency>
      <groupId>dev.mutarank</groupId>
      <artifactId>mutarank-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jgrapht</groupId>
      <artifactId>jgrapht-core</artifactId>
      <version>1.5.3</version>
    </dependency>
    <!-- For mini-batch k-means, which version 3 lacks. -->
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math4-legacy</artifactId>
      <version>4.0-beta1</version>
    </dependency>
    <dependency>
      <groupId>com.microsoft.ml.lightgbm</groupId>
      <artifactId>lightgbmlib</artifactId>
      <version>3.3.510</version>
    </dependency>
    <dependency>
      <groupId>dev.mutarank</groupId>
      <artifactId>mutarank-engine</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
