# For tests that read generated code: fails the script unless `pattern` occurs so often in `text`.
function(expect_count text pattern expected)
  string(REGEX MATCHALL "${pattern}" matches "${text}")
  list(LENGTH matches count)
  if(NOT count EQUAL expected)
    message(SEND_ERROR "expected ${expected} of '${pattern}', not ${count}: ${matches}")
  endif()
endfunction()
