package session

import (
	"cmp"
	"context"
	"io"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Relay records one session of a real client, from the launch of its server to
// the end mark. If there can be no session, the client's first request is told
// why. Giving up on ctx stops only the launch.
func Relay(ctx context.Context, client io.ReadWriter, options Options) (recorder.Exit, error) {
	header := options.Header
	recording, err := recorder.Create(options.Record, header)
	if err != nil {
		proxy.Decline(client, err)
		return recorder.Exit{}, err
	}
	s, err := Start(ctx, recording, options, Launch{
		Spec: target.Spec{SessionID: header.ID, Label: "proxy"}, Task: header.Settings.Task.Name(), Whisper: true,
	})
	if err != nil {
		_ = recording.Fact(recorder.Fact{Fault: err.Error()})
		_ = recording.Close()
		proxy.Decline(client, err)
		return recorder.Exit{}, err
	}
	ctx = context.WithoutCancel(ctx)
	if header.Settings.Sandbox {
		s.SnapshotBefore(ctx)
	}
	if header.Target.Kind == recorder.Docker {
		s.config.LastLook = func() { s.SnapshotAfter(ctx) } // a container's sandbox ends with it
	}
	exit, err := s.Run(client)
	if header.Settings.Sandbox {
		s.SnapshotAfter(ctx)
	}
	closeErr := s.Close()
	return exit, cmp.Or(err, recording.Close(), closeErr)
}
