tickwire_leave_out(unused TICKWIRE_HTTP src/transport/web_socket_layer.cpp
                                        src/transport/web_socket_absent.cpp)
set(flags src/flags/bots_flags.cpp src/flags/bots_main.cpp src/flags/client_flags.cpp
          src/flags/source.cpp)
tickwire_leave_out(unused has_command_line "${flags}" src/flags/bots_main_absent.cpp)
tickwire_library(client
  PUBLIC tickwire_schema tickwire_replication tickwire_token
  PRIVATE Threads::Threads
  INTERNAL recording net cli
  EXCLUDE ${unused})
tickwire_beast_source(src/transport/web_socket_layer.cpp)
# In objects of their own, so that a game without bots_main is not linked with CLI11.
set_source_files_properties(${flags} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
