package stdio

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAnAwaitedStreamGivesEveryByteAndItsEnd(t *testing.T) {
	for name, open := range map[string]func() ([2]int, error){
		"pipe": func() (fds [2]int, err error) {
			err = unix.Pipe(fds[:])
			return fds, err
		},
		"socket": func() ([2]int, error) { return unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			fds, err := open()
			if err != nil {
				t.Fatal(err)
			}
			in, client := os.NewFile(uintptr(fds[0]), "in"), os.NewFile(uintptr(fds[1]), "client")
			defer in.Close()
			stream := &Stream{in: in, await: awaiter(in)}
			if stream.await == nil {
				t.Fatal("it cannot be polled")
			}
			const line, lines = "a frame\n", 20_000
			go func() {
				defer client.Close()
				for range lines {
					_, _ = client.WriteString(line)
				}
			}()
			got, err := io.ReadAll(stream)
			if err != nil || !bytes.Equal(got, bytes.Repeat([]byte(line), lines)) {
				t.Errorf("read %d bytes, want %d: %v", len(got), len(line)*lines, err)
			}
			if flags, _ := unix.FcntlInt(uintptr(fds[0]), unix.F_GETFL, 0); flags&unix.O_NONBLOCK != 0 {
				t.Error("the input, which others may share, was made non-blocking")
			}
		})
	}
}

func TestAPlainFileIsNotAwaited(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "input"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if awaiter(file) != nil {
		t.Error("epoll refuses plain files, so there is nothing to wait with")
	}
}
