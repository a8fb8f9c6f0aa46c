add_library(released_support STATIC released.c)
target_link_libraries(released_support PUBLIC test_support)
add_dependencies(released_support product watched-app)

foreach(test IN ITEMS commands keys scenario stored stored_7653bfd)
  target_link_libraries(released-${test} PRIVATE released_support)
endforeach()
