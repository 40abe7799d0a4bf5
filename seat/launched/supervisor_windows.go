package launched

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// runSupervisor runs the supervisor to its end. There is no pseudo-terminal here: an
// interactive client shares the console, and any other writes to a pipe.
func runSupervisor(supervisor *exec.Cmd, screen io.Writer, interactive bool) error {
	supervisor.Stdout, supervisor.Stderr = screen, screen
	if interactive {
		supervisor.Stdin, supervisor.Stdout, supervisor.Stderr = os.Stdin, os.Stdout, os.Stderr
	}
	return supervisor.Run()
}

// Keep runs a client and returns its exit status. All that the client started
// ends with this process, which in turn ends with the bout.
func Keep(client *exec.Cmd) int {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is the client's
	if err := joinNewJob(); err != nil {
		return cannotStart(err)
	}
	client.Stdin, client.Stdout, client.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := client.Start(); err != nil {
		return cannotStart(err)
	}
	if bout, err := os.FindProcess(os.Getppid()); err == nil {
		go func() {
			if _, err := bout.Wait(); err == nil {
				_ = client.Process.Kill()
			}
		}()
	}
	if err := client.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return cannotStart(err)
	}
	time.Sleep(flushTimeout) // its relays are passing them on
	return client.ProcessState.ExitCode()
}

// joinNewJob puts this process in a job that is killed when its only handle, held here, closes.
func joinNewJob() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}
