package ancestry

import (
	"cmp"
	"errors"
	"os"
	"strconv"
	"strings"
)

func inspect(pid int) (process, error) {
	dir := "/proc/" + strconv.Itoa(pid)
	data, err := os.ReadFile(dir + "/stat")
	if err != nil {
		return process{}, err
	}
	// The name stands in parentheses, and may hold any character. proc(5) numbers the fields after it from 3.
	const parentField, startField = 4 - 3, 22 - 3
	stat := string(data)
	open, end := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[end+1:])
	if open < 0 || end < open || len(fields) <= startField {
		return process{}, errors.ErrUnsupported
	}
	parent, parentErr := strconv.Atoi(fields[parentField])
	started, startErr := strconv.ParseInt(fields[startField], 10, 64)
	line, _ := os.ReadFile(dir + "/cmdline") // the name will do
	argv := strings.Split(cmp.Or(strings.TrimRight(string(line), "\x00"), stat[open+1:end]), "\x00")
	return process{pid: pid, parent: parent, started: started, argv: argv}, cmp.Or(parentErr, startErr)
}

// bootID tells one boot from another, since a start counts from the boot.
func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(id)
}
