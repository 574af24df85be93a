# Reads the element operators from their C++ declarations, which are their one description. The file
# of this name in each language's folder writes that language's bindings from it.

set(operators_header ${PROJECT_SOURCE_DIR}/include/lockstep/operators.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${operators_header})

# Sets `declarations` to those of a class's operators, each with its comment. It leaves out
# helmholtz, whose coefficients and defaults each language spells in its own way.
function(find_operators class)
  file(READ ${operators_header} text)
  string(REPLACE ";" "," text "${text}")  # A semicolon would split a list.
  string(REGEX MATCH "\nclass ${class} {\n([^}\n][^\n]*\n|\n)*" body "${text}")
  string(REGEX MATCHALL "(  ///[^\n]*\n)*  void [a-z0-9_]+\\([^)]*\\)" declarations "${body}")
  list(FILTER declarations EXCLUDE REGEX "void helmholtz\\(")
  return(PROPAGATE declarations)
endfunction()

# Sets `operator` to its name, `help` to its comment's first line, and `names` and `types` to its
# parameters', of which the first is `out`.
function(read_operator declaration)
  if(NOT declaration MATCHES "^  /// ([^\n]*).*void ([a-z0-9_]+)\\([ \n]*([^,]*Field&? out,.*)\\)$")
    message(FATAL_ERROR "An operator needs a comment, then `out` and an input:\n${declaration}")
  endif()
  set(help "${CMAKE_MATCH_1}")
  set(operator ${CMAKE_MATCH_2})
  string(REGEX REPLACE ",[ \n]+" ";" parameters "${CMAKE_MATCH_3}")
  list(TRANSFORM parameters REPLACE ".* " "" OUTPUT_VARIABLE names)
  list(TRANSFORM parameters REPLACE "const |&| [^ ]+$" "" OUTPUT_VARIABLE types)
  list(JOIN types " " listed)
  set(input "(ConstField|ConstVectorField|Cofactors|AllCofactors)")
  if(NOT listed MATCHES "^(Field|VectorField)( ${input})+( Axis)?$")
    message(FATAL_ERROR "An operator's inputs must each be ${input}, and then at most an Axis:\n"
      "${declaration}")
  endif()
  set(all "")
  foreach(type name IN ZIP_LISTS types names)
    name_arrays(${type} ${name} "${all}")
    list(APPEND all ${arrays})
  endforeach()
  list(LENGTH all count)
  if(count GREATER 15)  # See Fortran's call_arrays and Python's Call.
    message(FATAL_ERROR "The bindings take at most 15 arguments in a call:\n${declaration}")
  endif()
  return(PROPAGATE operator help names types)
endfunction()

# Sets `arrays` to the names of a parameter's arrays in C and Fortran, given those before it.
function(name_arrays type name earlier)
  if(type STREQUAL VectorField)
    set(arrays ux uy uz)
  elseif(type STREQUAL ConstVectorField AND "vx" IN_LIST earlier)
    set(arrays ${name}_x ${name}_y ${name}_z)
  elseif(type STREQUAL ConstVectorField)
    set(arrays vx vy vz)
  elseif(type STREQUAL Cofactors)
    set(arrays dr ds dt)
  elseif(type STREQUAL AllCofactors)
    set(arrays drdx dsdx dtdx drdy dsdy dtdy drdz dsdz dtdz)
  else()
    set(arrays ${name})
  endif()
  return(PROPAGATE arrays)
endfunction()
