add_library(layer_objects OBJECT trampoline.c layer.c tally.c wrappers.c)
set_target_properties(layer_objects PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(layer_objects PUBLIC clleak_common target_sanitizers ${CMAKE_DL_LIBS})
# Drivers keep pointers into it.
target_link_options(layer_objects INTERFACE -Wl,-z,nodelete -Wl,-z,defs)

add_library(clleak-layer MODULE)
add_library(clleak-front MODULE front.c)
foreach(library IN ITEMS clleak-layer clleak-front)
  target_link_libraries(${library} PRIVATE layer_objects)
  clleak_place(${library} lib/clleak)
endforeach()
