@echo off
rem Starts mutarank from the jars in ..\lib. JAVA_HOME chooses the JDK, and JAVA_OPTS adds JVM options.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
if not defined OMP_WAIT_POLICY set "OMP_WAIT_POLICY=PASSIVE"
set "TUNING="
if "%~1"=="run" set "TUNING=-XX:MaxInlineLevel=5 -XX:InlineSmallCode=1000 -XX:FreqInlineSize=160"
"%JAVA%" %TUNING% -XX:+UseParallelGC -XX:MaxRAMPercentage=50 --enable-native-access=ALL-UNNAMED ^
  -XX:+IgnoreUnrecognizedVMOptions --sun-misc-unsafe-memory-access=allow %JAVA_OPTS% ^
  -cp "%~dp0..\lib\extra\*;%~dp0..\lib\*" dev.mutarank.app.Main %*
exit /b %errorlevel%
