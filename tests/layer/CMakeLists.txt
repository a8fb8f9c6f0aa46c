target_link_libraries(layer-counts PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(layer-counts PROPERTIES ENABLE_EXPORTS ON) # for its observer
add_dependencies(layer-counts clleak-layer)
