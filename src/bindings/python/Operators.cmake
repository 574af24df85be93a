# The element operators in Python. They take C++'s inputs and then `out=`, which they return.

# For each type of C++: the method of FieldCall that gives it, and an input's type in the stub.
set(python_Field output_field)
set(python_VectorField output_fields)
set(python_ConstField field Array)
set(python_ConstVectorField fields _Vector)
set(python_Cofactors fields _Vector)
set(python_AllCofactors all_cofactors _Vector)
set(python_Axis axis _Axis)

# Sets `method` to the code that adds one operator to the nanobind class `bound`.
function(python_method class declaration)
  read_operator("${declaration}")
  list(POP_FRONT names)
  list(POP_FRONT types output)
  foreach(part handles reads values keywords)
    set(${part} "")
  endforeach()
  foreach(type name IN ZIP_LISTS types names)
    list(GET python_${type} 0 read)
    string(APPEND handles "nb::handle ${name}, ")
    string(APPEND reads "  const ${type} read_${name} = call.${read}(\"${name}\", ${name});\n")
    string(APPEND values ", read_${name}")
    string(APPEND keywords "\"${name}\"_a.none(), ")
  endforeach()
  set(method "bound.def(\"${operator}\", [](Bound<${class}>& self, ${handles}nb::handle out) {
  FieldCall call(\"${operator}\", self.layout());
${reads}  return self.run(call, &${class}::${operator}, call.${python_${output}}(out)${values});
}, ${keywords}nb::kw_only(), \"out\"_a = nb::none(), R\"help(${help})help\");\n" PARENT_SCOPE)
endfunction()

# Sets `signature` to one operator's line in the stub.
function(python_signature declaration)
  read_operator("${declaration}")
  list(POP_FRONT names)
  list(POP_FRONT types output)
  set(inputs "")
  foreach(type name IN ZIP_LISTS types names)
    list(GET python_${type} 1 annotation)
    string(APPEND inputs ", ${name}: ${annotation}")
  endforeach()
  # The result is the same kind of array as the first input, if that is one array.
  set(result Array)
  if(inputs MATCHES "^(, [a-z0-9_]+): Array(.*)")
    set(inputs "${CMAKE_MATCH_1}: _Array${CMAKE_MATCH_2}")
    set(result _Array)
  endif()
  set(out ${result})
  if(output STREQUAL VectorField)
    set(out _Vector)
    set(result "tuple[${result}, ${result}, ${result}]")
  endif()
  set(signature "    def ${operator}(self${inputs}, *, out: ${out} | None = None) -> ${result}: ...\n"
    PARENT_SCOPE)
endfunction()

# Writes the methods of a class, and puts their signatures in place of its marked line in `stub`.
function(write_python_operators class)
  set(methods "")
  set(signatures "")
  find_operators(${class})
  foreach(declaration IN LISTS declarations)
    python_method(${class} "${declaration}")
    python_signature("${declaration}")
    string(APPEND methods "${method}")
    string(APPEND signatures "${signature}")
  endforeach()
  file(CONFIGURE OUTPUT ${generated_headers}/bindings/python/${class}.inc CONTENT "${methods}" @ONLY)
  string(REGEX REPLACE "    def [^\n]*# The build lists ${class} here.\n" "${signatures}" stub "${stub}")
  return(PROPAGATE stub)
endfunction()
