<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.xshred</groupId>
    <artifactId>xshred</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>xshred-e2e</artifactId>
  <description>Tests on a running cluster.</description>

  <dependencies>
    <dependency>
      <groupId>dev.xshred</groupId>
      <artifactId>xshred-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.xshred</groupId>
      <artifactId>xshred-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.xshred</groupId>
      <artifactId>xshred-database</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <type>test-jar</type>
    </dependency>
    <!-- The stack runs from dist/target/xshred. -->
    <dependency>
      <groupId>dev.xshred</groupId>
      <artifactId>xshred-dist</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>dev.xshred</groupId>
      <artifactId>xshred-e2e-avro</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <type>pom</type>
    </dependency>
    <!-- For the import rules. The worker gets these only through its plugin.path. -->
    <dependency>
      <groupId>dev.xshred</groupId>
      <artifactId>xshred-source-connector</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.xshred</groupId>
      <artifactId>xshred-sink-connector</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <!-- Further plugins for the worker. The archives hold their dependencies, so none is resolved. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>debezium</id>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>io.debezium</groupId>
                  <artifactId>debezium-connector-postgres</artifactId>
                  <version>3.7.1.Final</version>
                  <classifier>plugin</classifier>
                  <type>tar.gz</type>
                </artifactItem>
                <artifactItem>
                  <groupId>io.debezium</groupId>
                  <artifactId>debezium-connector-jdbc</artifactId>
                  <version>3.5.0.Final</version>
                  <classifier>plugin</classifier>
                  <type>tar.gz</type>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${project.build.directory}/plugins</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <systemPropertyVariables>
            <xshred.home>${project.basedir}/../dist/target/xshred</xshred.home>
            <xshred.version>${project.version}</xshred.version>
            <!-- Kafka's clients would log each of their settings. -->
            <java.util.logging.config.file>${project.basedir}/src/test/resources/logging.properties</java.util.logging.config.file>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
