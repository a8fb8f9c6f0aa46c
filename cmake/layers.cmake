# The layers of src/, lowest first. The build makes its libraries from this table, and
# check_layers.cmake holds every #include to it.
#
#   USES     the layers that it may include, along with all that those use
#   LINKS    the libraries that it needs
#   PRIVATE  headers that only its own .c files and its other private headers may include

set(layers "")
macro(layer name)
  cmake_parse_arguments(${name} "" "" "USES;LINKS;PRIVATE" ${ARGN})
  foreach(used IN LISTS ${name}_USES)
    list(APPEND ${name}_USES ${${used}_USES})
  endforeach()
  list(REMOVE_DUPLICATES ${name}_USES)
  list(APPEND layers ${name})
endmacro()

layer(protocol)
layer(target   USES protocol)
layer(util     LINKS PkgConfig::GLIB m)
layer(model    USES util protocol)
layer(analysis USES model)
layer(store    USES model LINKS PkgConfig::JANSSON PkgConfig::LIBARCHIVE ${CSV_LIBRARY}
               PRIVATE jansson.h store/json.h)
layer(host     USES model LINKS PkgConfig::LIBDW ${DEMANGLER_LIBRARY})
layer(collect  USES analysis store host target)
layer(present  USES analysis)
layer(cli      USES collect present)

# Files in a folder of this name are text that clleak copies into its output. No layer compiles them.
set(not_compiled "/templates/")
