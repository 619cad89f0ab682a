tickwire_library(schema PUBLIC tickwire_ecs PRIVATE tickwire_proto $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The parser is instantiated in json_input.cpp, so nothing that matters for speed is in this file.
set_source_files_properties(src/boost_json.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
set_target_properties(tickwire_schema PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
