package main

import (
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// addServerFlags adds those that choose and shape a bout's server.
func addServerFlags(flags *ff.FlagSet, o *launch.Options) {
	cmdline.Choice(flags, &o.Kind, "target", recorder.Fixture, "the server: the lab server, a command, a container, a URL or a recording",
		recorder.Fixture, recorder.Stdio, recorder.Docker, recorder.HTTP, recorder.Replay)
	flags.StringListVar(&o.Command, 0, "cmd", "the server's `COMMAND`, as one quoted string or repeated word by word")
	addCommandFlags(flags, o)
	addContainerFlags(flags, o)
	addRemoteFlags(flags, &o.Remote)
}

// addContainerFlags adds those that put the server of bout or proxy in a container.
func addContainerFlags(flags *ff.FlagSet, o *launch.Options) {
	flags.StringVar(&o.Image, 0, "image", "", "run the server in a locked-down container of this `IMAGE`, which is never pulled")
	flags.StringListVar(&o.DockerArgs, 0, "docker-arg", "a `FLAG` of docker run, such as --memory=1g; repeats")
	flags.StringListVar(&o.Binds, 0, "bind", "mount a host path in the container, as `SRC:DST[:ro]`; repeats")
}

// addCommandFlags adds those that give the server of bout or lock its environment and folder.
func addCommandFlags(flags *ff.FlagSet, o *launch.Options) {
	flags.StringListVar(&o.Env, 0, "env", "set `NAME[=VALUE]` for the server, or pass on yours; repeats")
	flags.BoolVar(&o.CleanEnv, 0, "clean-env", "give the server only "+launch.Essentials+" and what --env names")
	flags.StringVar(&o.Dir, 0, "cwd", "", "the server's working `DIR`")
}
