! Swaps a flow code's cdtp loop, gather-scatter and pressure solve for Lockstep's, and compares.
! Run it on any number of ranks: the code's own bits change, and Lockstep's do not.
program flow_code
  use lockstep
  use own_methods
  implicit none
  real(dp), parameter :: tolerance = 1e-12_dp
  type(lockstep_communicator) :: ranks
  type(lockstep_raw_operators) :: raw
  type(lockstep_gather_scatter) :: gs
  type(lockstep_space) :: space
  type(lockstep_solver) :: solver
  type(lockstep_convergence) :: convergence
  real(dp), allocatable, dimension(:, :, :, :) :: u, own_load, load, own_p, p
  integer :: rank, rank_count, own_iterations

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, rank_count)
  call set_up(rank, rank_count)
  allocate (u, own_load, load, own_p, p, mold=x)
  u(:, :, :, :) = x * (1 - y) + z**2

  call ranks%init(MPI_COMM_WORLD%MPI_VAL)
  call ranks%choose_gpu()

  call own_cdtp(own_load, u, 1)
  call raw%init(dx, dx, dx, w3)
  associate (drdx => cofactor(:, :, :, :, 1, 1), dsdx => cofactor(:, :, :, :, 2, 1), &
      dtdx => cofactor(:, :, :, :, 3, 1))
    call raw%cdtp(load, u, drdx, dsdx, dtdx)
  end associate
  call compare('cdtp', own_load, load, 1e-13_dp)

  call own_gather_scatter(own_load)
  call gs%init(ids, keys, ranks, zero_is_unshared=.true.)
  call gs%apply(load, LOCKSTEP_COMBINE_SUM)
  call compare('gather-scatter', own_load, load, 1e-13_dp)

  call own_solve(own_p, own_load, tolerance, own_iterations)
  call space%init(lx - 1, numbers, ids, x, y, z, ranks)
  call solver%init(space, mask, diffusivity=1.0_dp, &
      options=lockstep_solve_options(tolerance=tolerance))
  p = 0
  call solver%solve(p, load, convergence, LOCKSTEP_LOAD_ASSEMBLED)
  if (.not. convergence%converged) error stop 'the pressure did not converge'
  call compare('pressure', own_p, p, 1e-9_dp)
  if (rank == 0) print '(2(a, i0))', 'iterations: own ', own_iterations, ', Lockstep ', &
      convergence%iterations

  call solver%free()
  call space%free()
  call gs%free()
  call raw%free()
  call ranks%free()
  deallocate (u, own_load, load, own_p, p)
  call MPI_Finalize()

contains

  subroutine compare(name, own, swapped, limit)
    character(*), intent(in) :: name
    real(dp), intent(in) :: own(:, :, :, :), swapped(:, :, :, :), limit
    real(dp) :: error, scale
    integer(int64) :: bits(2)

    call lockstep_dot(error, own - swapped, own - swapped, ranks=ranks)
    call lockstep_dot(scale, own, own, ranks=ranks)
    bits = [fingerprint(own), fingerprint(swapped)]
    if (rank == 0) print '(a14, a, es8.1, 2(a, z16.16))', name, ': differs by', &
        sqrt(error / scale), ', own bits ', bits(1), ', Lockstep bits ', bits(2)
    if (.not. sqrt(error / scale) <= limit) error stop 'the results differ'
  end subroutine

  ! Depends on every bit of every rank's values, but not on the partition.
  integer(int64) function fingerprint(values)
    real(dp), intent(in) :: values(:, :, :, :)
    integer(int64) :: mine

    mine = iparity(ishftc(transfer(values, [mine]), int(mod(pack(keys, .true.), 61_int64))))
    call MPI_Allreduce(mine, fingerprint, 1, MPI_INTEGER8, MPI_BXOR, MPI_COMM_WORLD)
  end function
end program
