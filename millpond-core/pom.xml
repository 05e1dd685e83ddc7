<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.millpond</groupId>
    <artifactId>millpond-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>millpond-core</artifactId>
  <name>Millpond core</name>

  <properties>
    <!-- Later than "test" and "package", so that those two run the suite only once. -->
    <processor-runs.phase>integration-test</processor-runs.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- ArchUnit logs through SLF4J, which prints a warning if it finds no provider. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- The tests use JDK modules that the library does not require. -->
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- The testkit's tests use the same fixtures. -->
          <execution>
            <id>test-support</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>dev/millpond/support/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <properties>
            <!-- A hang guard. On a separate thread it also ends a test that ignores interrupts. -->
            <configurationParameters>
              junit.jupiter.execution.timeout.default = 90 s
              junit.jupiter.execution.timeout.thread.mode.default = SEPARATE_THREAD
            </configurationParameters>
          </properties>
        </configuration>
        <!-- Lanes, stripes and spinning all depend on the processor count. -->
        <executions>
          <execution>
            <id>1-processor</id>
            <phase>${processor-runs.phase}</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>-XX:ActiveProcessorCount=1</argLine>
              <excludedGroups>once</excludedGroups>
              <reportNameSuffix>1-processor</reportNameSuffix>
            </configuration>
          </execution>
          <execution>
            <id>64-processors</id>
            <phase>${processor-runs.phase}</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>-XX:ActiveProcessorCount=64</argLine>
              <excludedGroups>once</excludedGroups>
              <reportNameSuffix>64-processors</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <!-- Either -Dquick or -Dtest=... leaves only the plain run. -->
  <profiles>
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <processor-runs.phase>none</processor-runs.phase>
      </properties>
    </profile>
    <profile>
      <id>chosen-tests</id>
      <activation>
        <property>
          <name>test</name>
        </property>
      </activation>
      <properties>
        <processor-runs.phase>none</processor-runs.phase>
      </properties>
    </profile>
  </profiles>
</project>
