about: Tomcat's catalina and localhost logs
patterns: '(?<time>\d\d-[^\s-]{2,6}-\d{4} %{CLOCK}) %{LEVEL:level} \[%{IN_BRACKETS:thread}\] %{DOTTED_NAME:logger}\.(?<function>[\w$<>]{1,100}) '
samples:
  - text: 01-Mar-2026 10:00:00.120 SEVERE [http-nio-8080-exec-1] org.apache.catalina.core.StandardWrapperValve.invoke Servlet failed
    gives:
      time: 2026-03-01T10:00:00.120Z
      level: SEVERE
      thread: http-nio-8080-exec-1
      logger: org.apache.catalina.core.StandardWrapperValve
      message: Servlet failed
