file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tickwire-client ${sources})
tickwire_defaults(tickwire-client)
set_target_properties(tickwire-client PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(tickwire-client PRIVATE
  tickwire_proto CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
tickwire_use_internals(tickwire-client client schema replication recording net cli)
install(TARGETS tickwire-client COMPONENT programs)
