! Every call on a c_ptr, in the memory of the backend that the argument names.
program pointers_test
  use checks
  implicit none
  integer(c_size_t), parameter :: bytes = 8 * n
  real(dp), target, save :: data(n, 0:15), fetched(n, 3), expected(n, 2)
  real(c_float), target :: floats(3) = [1e30, 3.0, -1e30]
  type(c_ptr) :: in(0:15), out(3), g, few
  type(lockstep_execution) :: execution
  type(lockstep_space) :: space
  type(lockstep_operators) :: on
  type(lockstep_raw_operators) :: raw
  type(lockstep_solver) :: solver
  type(lockstep_gather_scatter) :: gs
  type(lockstep_convergence) :: convergence
  character(8) :: backend
  real(dp) :: wide
  real(c_float) :: narrow
  integer :: i

  call get_command_argument(1, backend)
  execution = memory_open(trim(backend) // c_null_char)
  call oracle_data(data)
  in = [(memory_copy(c_loc(data(1, i)), bytes), i = 0, 15)]
  out = [(memory_copy(c_loc(fetched), bytes), i = 1, 3)]
  g = memory_copy(c_loc(data(1, 1)), 6 * bytes)

  call space%load(mesh, lx - 1)
  call on%init(space, lockstep_execution(backend=execution%backend))
  call on%set_stream(execution%stream)
  call raw%init(in(0), in(1), in(2), in(3), lx, execution=execution)
  call on%cdtp(out(1), in(0), n=n, axis=LOCKSTEP_AXIS_Y)
  call expect('cdtp')
  call on%weak_divergence(out(1), in(0), in(1), in(2), n=n)
  call expect('weak_divergence')
  call on%weak_gradient(out(1), out(2), out(3), in(0), n=n)
  call expect('weak_gradient')
  call on%derivative(out(1), in(0), n=n, axis=LOCKSTEP_AXIS_Z)
  call expect('derivative')
  call on%gradient(out(1), out(2), out(3), in(0), n=n)
  call expect('gradient')
  call on%curl(out(1), out(2), out(3), in(0), in(1), in(2), n=n)
  call expect('curl')
  call on%convect(out(1), in(0), in(1), in(2), in(3), n=n)
  call expect('convect')
  call on%advect(out(1), in(0), in(1), in(2), in(3), n=n)
  call expect('advect')
  call on%helmholtz(out(1), in(0), in(1), in(2), n=n)
  call expect('helmholtz')
  call on%helmholtz(out(1), in(0), 2.0_dp, 3.0_dp, n=n)
  call expect('helmholtz_constant')
  call raw%cdtp(out(1), in(0), in(1), in(2), in(3), n=n)
  call expect('raw_cdtp')
  call raw%weak_divergence(out(1), in(0), in(1), in(2), in(3), in(4), in(5), in(6), in(7), in(8), &
      in(9), in(10), in(11), n=n)
  call expect('raw_weak_divergence')
  call raw%weak_gradient(out(1), out(2), out(3), in(0), in(1), in(2), in(3), in(4), in(5), in(6), &
      in(7), in(8), in(9), n=n)
  call expect('raw_weak_gradient')
  call raw%derivative(out(1), in(0), in(1), in(2), in(3), in(4), n=n)
  call expect('raw_derivative')
  call raw%convect(out(1), in(0), in(1), in(2), in(3), in(4), in(5), in(6), in(7), in(8), in(9), &
      in(10), in(11), in(12), in(13), n=n)
  call expect('raw_convect')
  call raw%helmholtz(out(1), in(0), in(1), in(2), in(3), in(4), in(5), in(6), in(7), in(8), &
      in(9), n=n)
  call expect('raw_helmholtz')
  call raw%helmholtz(out(1), in(0), in(1), in(2), in(3), in(4), in(5), in(6), 2.0_dp, n=n)
  call expect('raw_poisson')
  call raw%helmholtz_interleaved(out(1), in(0), g, in(7), n=n)
  call expect('raw_interleaved')
  call raw%helmholtz_interleaved(out(1), in(0), g, 2.0_dp, 3.0_dp, in(7), n=n, positions=[6, 4, &
      2, 1, 3, 5])
  call expect('raw_permuted')

  fetched(:, 1) = 0
  fetched(:, 2) = [(merge(1, 0, i > lx), i = 1, n)]
  out(1:2) = [(memory_copy(c_loc(fetched(1, i)), bytes), i = 1, 2)]
  call solver%init(space, out(2), in(1), in(2), n, execution=execution)
  call solver%solve(out(1), in(0), n, convergence)
  call solver%precondition(out(2), in(0), n)
  call fetch()
  call check('iterations', oracle_solver(expected(:, 1), expected(:, 2)) == convergence%iterations)
  call check_bits('solver', fetched, expected, 2 * n)

  few = memory_copy(c_loc(floats), c_sizeof(floats))
  call lockstep_sum(narrow, few, 3, execution=execution)
  call check('sum', abs(narrow - 3) <= 0)
  call lockstep_dot(wide, in(0), in(1), in(2), 1, execution=execution)
  call check_bits('dot', [wide], [(data(1, 0) * data(1, 1)) * data(1, 2)], 1)

  call gs%init(int([4, 9, 4], c_int64_t), int([1, 2, 3], c_int64_t), execution=execution)
  call gs%apply(few, 3, kind=c_float)
  call gs%begin(in(0), in(1), in(2), 3, LOCKSTEP_COMBINE_MAX)
  call gs%end()
  call gs%synchronize()
  call memory_fetch(c_loc(floats), few, c_sizeof(floats))
  call check('floats', all(abs(floats - [0, 3, 0]) <= 0))
  call memory_fetch(c_loc(fetched), in(2), bytes)
  call check_bits('max', fetched, [max(data(1, 2), data(3, 2)), data(2, 2)], 2)
  call gs%apply(few, 3, kind=2, stat=stat, errmsg=errmsg)
  call check_failed(LOCKSTEP_ERROR_INPUT, 'kind must be')

  call gs%free()
  call solver%free()
  call raw%free()
  call on%free()
  call space%free()

contains

  subroutine fetch()
    integer :: array

    do array = 1, 3
      call memory_fetch(c_loc(fetched(1, array)), out(array), bytes)
    end do
  end subroutine

  subroutine expect(name)
    character(*), intent(in) :: name

    call fetch()
    call check_operator(name, fetched)
  end subroutine
end program
