# The element operators in Fortran. They take the arguments of C, with the cofactors one by one.

# Sets `procedure` to one operator's, as a template for repeat_text_for_forms.
function(fortran_operator prefix declaration)
  read_operator("${declaration}")
  list(TRANSFORM names REPLACE "^inverse_jacobian$" jacinv)  # As flow codes call it.
  set(all "")
  set(dummies "")
  set(addresses "")
  set(axis "")
  foreach(type name IN ZIP_LISTS types names)
    if(type STREQUAL Axis)
      set(axis ", ${name}")
      string(APPEND dummies "    integer, intent(in) :: ${name}\n")
      continue()
    endif()
    name_arrays(${type} ${name} "${all}")
    list(JOIN arrays ", " listed)
    if(name STREQUAL out)
      string(APPEND dummies "    @output@ :: ${listed}\n")
    else()
      string(APPEND dummies "    @input@ :: &\n        ${listed}\n")
    endif()
    set(places "")
    foreach(array IN LISTS arrays)
      list(APPEND all ${array})
      list(LENGTH all place)
      list(APPEND places ${place})
    endforeach()
    if(type STREQUAL AllCofactors)
      list(GET places 0 first)
      set(places ${first}:${place})
    endif()
    list(TRANSFORM places REPLACE ".+" "a%at(\\0)")
    list(APPEND addresses ${places})
  endforeach()

  set(next ", &\n        ")  # A line may have 132 characters.
  list(TRANSFORM all REPLACE ".+" "@view@(\\0)" OUTPUT_VARIABLE views)
  foreach(items all views addresses)
    list(JOIN ${items} "${next}" ${items})
  endforeach()
  set(procedure "
  subroutine ${operator}_@form@(self, ${all}@with_n@${axis}, stat, errmsg)
    class(lockstep_${prefix}operators), intent(in) :: self\n${dummies}    @last_arguments@
    type(call_arrays) :: a

    a = arrays_of([${views}]@with_n@)
    call report(c_${prefix}${operator}(self%handle, ${addresses}, a%count${axis}), stat, errmsg, a)
  end subroutine\n" PARENT_SCOPE)
endfunction()

# Writes PREFIXoperators.inc for a class, with the forms of arrays that follow.
function(write_fortran_operators class prefix)
  set(template "")
  find_operators(${class})
  foreach(declaration IN LISTS declarations)
    fortran_operator("${prefix}" "${declaration}")
    string(APPEND template "${procedure}")
  endforeach()
  repeat_text_for_forms(${prefix}operators "${template}" ${ARGN})
endfunction()
