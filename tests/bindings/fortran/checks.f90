! Assertions, and the C tests' oracle.h and backend_memory.h.
module checks
  use, intrinsic :: iso_c_binding
  use lockstep
  implicit none

  integer, parameter :: dp = c_double, lx = 3, nelv = 216, n = lx**3 * nelv
  character(*), parameter :: mesh = 'kershaw:6:0.5'
  integer :: stat
  character(200) :: errmsg

  interface
    subroutine oracle_data(data) bind(c)
      import
      real(c_double), intent(out) :: data(*)
    end subroutine

    subroutine oracle_operator(name, out) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(out) :: out(*)
    end subroutine

    subroutine oracle_solve(digest, u) bind(c)
      import
      character(kind=c_char), intent(out) :: digest(*)
      real(c_double), intent(out) :: u(*)
    end subroutine

    integer(c_int) function oracle_solver(u, z) bind(c)
      import
      real(c_double), intent(out) :: u(*), z(*)
    end function

    type(lockstep_execution) function memory_open(backend) bind(c)
      import
      character(kind=c_char), intent(in) :: backend(*)
    end function

    type(c_ptr) function memory_copy(host, bytes) bind(c)
      import
      type(c_ptr), value :: host
      integer(c_size_t), value :: bytes
    end function

    subroutine memory_fetch(host, copy, bytes) bind(c)
      import
      type(c_ptr), value :: host, copy
      integer(c_size_t), value :: bytes
    end subroutine
  end interface

contains

  subroutine check(name, holds)
    character(*), intent(in) :: name
    logical, intent(in) :: holds

    if (holds) return
    print '(2a)', 'failed: ', name
    error stop 1
  end subroutine

  subroutine check_bits(name, actual, expected, count)
    character(*), intent(in) :: name
    integer, intent(in) :: count
    real(dp), intent(in) :: actual(count), expected(count)

    call check(name, all(transfer(actual, [0_c_int64_t]) == transfer(expected, [0_c_int64_t])))
  end subroutine

  subroutine check_operator(name, actual)
    character(*), intent(in) :: name
    real(dp), intent(in) :: actual(*)
    real(dp), save :: expected(3 * n)

    call oracle_operator(name // c_null_char, expected)
    call check_bits(name, actual, expected, &
        merge(3 * n, n, index(name, 'gradient') > 0 .or. name == 'curl'))
  end subroutine

  ! Of the call that was last given `stat` and `errmsg`.
  subroutine check_failed(status, text)
    integer, intent(in) :: status
    character(*), intent(in) :: text

    call check(text // ', not ' // trim(errmsg), stat == status .and. index(errmsg, text) > 0)
  end subroutine

  ! Cancels a solve, for as long as it is passed.
  subroutine cancel_at_once(iterations, residual, target, cancel)
    integer, intent(in) :: iterations
    real(dp), intent(in) :: residual, target
    logical, intent(inout) :: cancel

    cancel = iterations > 0 .and. residual > target
  end subroutine
end module
