package launch

import (
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/proxy/target/docker"
)

// WatchdogCommand is the subcommand of docker that calls [Watchdog].
const WatchdogCommand = "watchdog"

// startWatchdog starts the process that removes our containers however we end, kill -9
// included. It learns of them from the journal, and of our end when that closes.
//
// The engine's own auto-removal would miss a container that never started or that ignores the
// end of its input, and could take one before it has told of an out-of-memory kill.
func startWatchdog() (journal io.Writer, err error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = read.Close() }()
	parent, err := startApart(read)
	if err == nil {
		err = parent.Wait()
	}
	if err != nil {
		_ = write.Close()
		return nil, err
	}
	return write, nil
}

// Watchdog reads a journal from stdin. Without arguments it only starts itself again
// and ends, so that a client which kills all its descendants does not find the watchdog.
func Watchdog(ctx context.Context, args []string) error {
	signal.Ignore(interrupt.Signals()...)
	if len(args) == 0 {
		_, err := startApart(os.Stdin, "detached")
		return err
	}
	return docker.Sweep(ctx, os.Stdin)
}

// startApart starts the command out of reach of what ends our process group. It holds none of the client's pipes.
func startApart(journal *os.File, args ...string) (cmd *exec.Cmd, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	for _, attributes := range apart() {
		cmd = exec.Command(self, append([]string{"docker", WatchdogCommand}, args...)...)
		cmd.Stdin, cmd.SysProcAttr = journal, attributes
		if err = cmd.Start(); err == nil {
			break
		}
	}
	return cmd, err
}
