package ancestry

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func inspect(pid int) (process, error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return process{}, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var basic windows.PROCESS_BASIC_INFORMATION
	err = windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&basic), uint32(unsafe.Sizeof(basic)), nil)
	if err != nil {
		return process{}, err
	}
	var created, exited, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(handle, &created, &exited, &kernel, &user); err != nil {
		return process{}, err
	}
	return process{pid: pid, parent: int(basic.InheritedFromUniqueProcessId), started: created.Nanoseconds(), argv: arguments(handle)}, nil
}

// arguments is one empty name where Windows does not tell, which counts as a client's.
func arguments(handle windows.Handle) []string {
	line := new(struct {
		windows.NTUnicodeString
		_ [1 << 15]uint16 // room for the longest command line
	})
	err := windows.NtQueryInformationProcess(handle, windows.ProcessCommandLineInformation, unsafe.Pointer(line), uint32(unsafe.Sizeof(*line)), nil)
	if err != nil {
		return []string{""}
	}
	argv, err := windows.DecomposeCommandLine(line.String())
	if err != nil || len(argv) == 0 {
		return []string{""}
	}
	return argv
}

// bootID is not needed where a start is a time of day.
func bootID() string { return "" }
