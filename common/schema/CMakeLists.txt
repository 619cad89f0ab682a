tickwire_library(schema PUBLIC tickwire_ecs PRIVATE tickwire_proto nlohmann_json::nlohmann_json)
