@echo off
rem Starts xshred. JAVA_HOME chooses the Java; XSHRED_OPTS adds options for it, such as -Xmx2g.
setlocal
for %%H in ("%~dp0..") do set "XSHRED_HOME=%%~fH"
set "XSHRED_JARS=%XSHRED_HOME%\lib\*"
if defined XSHRED_CLASSPATH set "XSHRED_JARS=%XSHRED_JARS%;%XSHRED_CLASSPATH%"
set "XSHRED_JAVA=java"
if defined JAVA_HOME set "XSHRED_JAVA=%JAVA_HOME%\bin\java"
"%XSHRED_JAVA%" -XX:+UseParallelGC -XX:-UsePerfData -XX:FreqInlineSize=50 -XX:GCTimeRatio=9 %XSHRED_OPTS% "-Dxshred.home=%XSHRED_HOME%" -cp "%XSHRED_JARS%" dev.xshred.cli.Xshred %*
exit /b %ERRORLEVEL%
