target_compile_definitions(layers-includes PRIVATE "CMAKE_PROGRAM=\"${CMAKE_COMMAND}\"")
