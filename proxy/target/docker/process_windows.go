package docker

import (
	"errors"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

func processExists(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return !errors.Is(err, windows.ERROR_INVALID_PARAMETER)
	}
	defer func() { _ = windows.CloseHandle(process) }()
	event, err := windows.WaitForSingleObject(process, 0)
	return err != nil || event != windows.WAIT_OBJECT_0
}

// signalName is a number: on Windows, Go numbers signals as Linux does.
func signalName(signal syscall.Signal) string { return strconv.Itoa(int(signal)) }
