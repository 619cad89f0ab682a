tickwire_library(ecs PUBLIC Boost::headers)
