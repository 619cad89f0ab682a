tickwire_library(schema
  PUBLIC tickwire_ecs
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
  INTERNAL proto platform)
target_link_libraries(tickwire_schema_internal INTERFACE nlohmann_json::nlohmann_json)
set_target_properties(tickwire_schema PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
