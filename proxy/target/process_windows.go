package target

import (
	"cmp"
	"os"
	"os/exec"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A processTree is a process and all that it starts: one job, which Windows ends when
// our handle to it closes, however we end.
type processTree struct{ job windows.Handle }

func newTree() *processTree { return new(processTree) }

// start releases the tree if it fails.
func (t *processTree) start(cmd *exec.Cmd) error {
	QuoteForScript(cmd)
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	t.job = job
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		// Suspended, so that it starts nothing before it is in the job.
		cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, new(windows.SysProcAttr))
		cmd.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED
		err = cmd.Start()
	}
	if err == nil {
		if err = t.adopt(uint32(cmd.Process.Pid)); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		t.release()
	}
	return err
}

// adopt puts a suspended process into the job and lets it run.
func (t *processTree) adopt(pid uint32) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, pid)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(t.job, process); err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// signal ends the job, as Windows has no gentler word for a process without a
// window. Ctrl-C needs no passing on: the console has sent it to the target too.
func (t *processTree) signal(signal os.Signal) {
	if signal != os.Interrupt {
		_ = windows.TerminateJobObject(t.job, 1)
	}
}

// reaped has nothing to do: no process leaves a job.
func (*processTree) reaped() {}

func (t *processTree) release() {
	_ = windows.CloseHandle(t.job)
	t.job = 0
}

// An output is a pipe from a process.
type output struct{ file *os.File }

// open makes the pipe, and returns the end for the process.
func (o *output) open() (childEnd *os.File, err error) {
	o.file, childEnd, err = os.Pipe()
	return childEnd, err
}

func (o *output) Read(b []byte) (int, error) { return o.file.Read(b) }
func (o *output) Close() error               { return o.file.Close() }

// endAfter has nothing to do: no writer outlives the job.
func (*output) endAfter(time.Duration) {}
