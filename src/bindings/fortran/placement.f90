! Where work runs: the ranks, and the execution.
module lockstep_mod_placement
  use lockstep_mod_status
  implicit none
  private
  public :: lockstep_communicator, handle_of, is_unset, execution_or_default

  type :: lockstep_communicator
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: init => init_communicator
    procedure :: choose_gpu
    procedure :: free => free_communicator
  end type

contains

  ! `comm` is an integer handle: with mpi_f08, comm%MPI_VAL.
  subroutine init_communicator(self, comm, options, stat, errmsg)
    class(lockstep_communicator), intent(inout) :: self
    integer, intent(in) :: comm
    type(lockstep_communicator_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(lockstep_communicator_options) :: wanted

    if (present(options)) wanted = options
    call self%free()
    call report(c_communicator_create(self%handle, comm, wanted), stat, errmsg)
  end subroutine

  subroutine choose_gpu(self, stat, errmsg)
    class(lockstep_communicator), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(c_communicator_choose_gpu(self%handle), stat, errmsg)
  end subroutine

  subroutine free_communicator(self)
    class(lockstep_communicator), intent(inout) :: self

    call c_communicator_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

  type(c_ptr) function handle_of(ranks)
    type(lockstep_communicator), intent(in), optional :: ranks

    handle_of = c_null_ptr
    if (present(ranks)) handle_of = ranks%handle
  end function

  ! Reports a communicator without its `init`, which C would take for this process alone.
  logical function is_unset(ranks, stat, errmsg)
    type(lockstep_communicator), intent(in), optional :: ranks
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    is_unset = present(ranks) .and. .not. c_associated(handle_of(ranks))
    if (is_unset) call fail(LOCKSTEP_ERROR_INPUT, 'the communicator needs its init', stat, errmsg)
  end function

  type(lockstep_execution) function execution_or_default(execution) result(wanted)
    type(lockstep_execution), intent(in), optional :: execution

    wanted = lockstep_execution()
    if (present(execution)) wanted = execution
  end function
end module
